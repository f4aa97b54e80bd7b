#pragma once

#include <array>
#include <span>

#include "base/linalg/matrix.hpp"

namespace restrap {

/// How many values are at most `at_most`, at least `at_least`, not between `lower` and `upper`, and
/// not NaN.
std::array<double, 4> count_beyond(std::span<const double> values, double at_most, double at_least,
                                   double lower, double upper);

/// For each column of `terms`, a line over the root of a parabola, at d:
/// (terms[0] + d terms[1]) / sqrt(scale (terms[2] + 2d terms[3] + d^2 terms[4])).
void studentize_at(const Matrix& terms, double d, double scale, std::span<double> out);

}  // namespace restrap
