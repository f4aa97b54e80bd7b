#pragma once

#include "method/regression/coefficient_designs.hpp"

namespace restrap {

/// Adds a result for each coefficient to the run's record, with its warnings and methods sentence.
void add_coefficients(const RegressionTask& task, Run& run);

}  // namespace restrap
