#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace restrap {

/// Work that keeps a number for each row takes this many of a batch's lanes at a time.
inline constexpr size_t kWide = 8;

/// A number for each of those lanes. `Pack` does the arithmetic.
struct alignas(64) Wide {
  std::array<double, kWide> lanes;

  double& operator[](size_t lane) { return lanes[lane]; }
  double operator[](size_t lane) const { return lanes[lane]; }
};

/// How often each of those lanes holds one row, a byte each.
struct WideCounts {
  uint64_t bytes;

  /// What adds 1 to a lane.
  static uint64_t one(size_t lane) { return uint64_t{1} << (8 * lane); }
  double operator[](size_t lane) const { return static_cast<uint8_t>(bytes >> (8 * lane)); }
};

/// Those counts, times the row's own weight if it has one.
struct WideWeight {
  const WideCounts& counts;
  const double* factor;

  double operator[](size_t lane) const { return counts[lane] * (factor != nullptr ? *factor : 1); }
};

}  // namespace restrap
