#pragma once

#include <optional>

#include "method/estimation.hpp"

namespace restrap {

/// The textbook test beside a result, if it has one: the t-test of means, with the design's
/// standard error, or Pearson's.
std::optional<Classical> classical_test(const Inquiry& inquiry, double null);

PValues student_p_values(double t, double df);

}  // namespace restrap
