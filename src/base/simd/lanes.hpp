#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace restrap {

/// Replicates are drawn and evaluated in batches of this many, one in each lane.
inline constexpr size_t kLanes = 64;

/// Replicates index * kLanes onwards. Only the last batch has fewer than kLanes.
struct Batch {
  size_t index;
  size_t lanes;
};

inline size_t batches_of(size_t replicates) { return (replicates + kLanes - 1) / kLanes; }

template <class T>
struct alignas(64) PerLane : std::array<T, kLanes> {};

/// How often each replicate of a batch holds one row.
using LaneCounts = PerLane<uint8_t>;
using LaneValues = PerLane<double>;
using LaneTotals = PerLane<uint32_t>;

}  // namespace restrap
