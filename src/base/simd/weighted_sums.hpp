#pragma once

#include <span>
#include <vector>

#include "base/simd/lanes.hpp"

namespace restrap {

/// A product of columns, row by row; of none, 1. Its values must stay below 2^60 in size.
using Summand = std::vector<const double*>;

/// Writes the summand's values from `first_row` on, times `scale`.
void summand_values(const Summand& summand, size_t first_row, double scale, std::span<double> out);

/// Adds the sum over rows of count times summand to `sums`, one entry a summand. `counts[0]` goes
/// with `first_row`. Each lane adds in the same order on every instruction set.
void add_weighted_sums(std::span<const LaneCounts> counts, size_t first_row,
                       std::span<const Summand> summands, std::span<LaneValues> sums);

}  // namespace restrap
