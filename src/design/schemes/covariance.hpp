#pragma once

#include <span>
#include <vector>

#include "design/design.hpp"

namespace restrap {

/// The sampling covariances of statistics under a draw, from each one's influence per unit: how
/// much it gains from one more copy of that unit. Entry a(a + 1)/2 + b pairs a with b <= a.
/// The influences are used up.
std::vector<double> sampling_covariances(const Draw& draw,
                                         std::span<std::vector<double>> influences);

inline size_t pair_index(size_t a, size_t b) { return a * (a + 1) / 2 + b; }

}  // namespace restrap
