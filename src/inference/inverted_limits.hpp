#pragma once

#include "inference/limits.hpp"
#include "inference/p_values.hpp"

namespace restrap {

/// The one-sided p-values of a permutation test, with the other group moved by this much.
using ShiftedTest = std::function<PValues(double shift)>;

/// The shifts that the test does not reject. `scale` is about one standard error. With
/// `symmetric` sides the test is the two-sided one by absolute value.
Limits inverted_limits(ShiftedTest test, double estimate, double scale,
                       Sides sides = Sides::equal_tails);

}  // namespace restrap
