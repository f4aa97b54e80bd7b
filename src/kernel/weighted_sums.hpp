#pragma once

#include <span>
#include <vector>

#include "kernel/lanes.hpp"

namespace restrap {

/// A product of columns, row by row; of none, 1. Its values must stay below 2^60 in size.
using Feature = std::vector<const double*>;

/// Writes the feature's values from `first_row` on, times `scale`.
void feature_values(const Feature& feature, size_t first_row, double scale, std::span<double> out);

/// Adds the sum over rows of count times feature to `sums`, one entry a feature. `counts[0]` goes
/// with `first_row`. Each lane adds in the same order on every instruction set.
void add_weighted_sums(std::span<const LaneCounts> counts, size_t first_row,
                       std::span<const Feature> features, std::span<LaneValues> sums);

}  // namespace restrap
