#pragma once

#include <cstdint>
#include <span>

#include "base/random/generator.hpp"
#include "base/simd/lanes.hpp"
#include "base/simd/weighted_sums.hpp"
#include "base/simd/wide.hpp"

namespace restrap {

/// Which replicates of a batch have one unit in some group: a bit for each lane.
using Members = uint64_t;

/// A chance is a binary fraction of so many digits. Each, up to the last 1, costs a random word.
inline constexpr unsigned kChanceDigits = 16;
inline constexpr unsigned kCertain = 1U << kChanceDigits;

/// Sets every bit independently, with a chance of `chance` in `kCertain`.
void random_members(Streams& streams, unsigned chance, std::span<Members> units);

/// How many units each lane has.
LaneTotals count_members(std::span<const Members> units);

/// Adds each lane's sum of each summand over its units.
void add_member_sums(std::span<const Members> units, std::span<const Summand> summands,
                     std::span<LaneValues> sums);

/// 1 for the units that a lane has, and 0 for the rest.
void member_weights(std::span<const Members> units, size_t lane, std::span<double> weights);

/// Turns 64 units' words into 64 lanes' words, with a bit for each unit.
void transpose_bits(PerLane<uint64_t>& words);

/// For up to eight lanes, the values of their members from the `rank`-th on, as many as fill `out`.
/// `blocks` are the transposed members of the units whose values are `sorted`.
void values_from_rank(std::span<const PerLane<uint64_t>> blocks, const double* sorted,
                      size_t first_lane, size_t lanes, size_t rank, std::span<Wide> out);

}  // namespace restrap
