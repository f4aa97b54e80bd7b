#pragma once

#include "model/predictor.hpp"
#include "support/progress.hpp"

// Fits that start from the whole data's and end where a refit would, with the penalty applied to
// features as scaled in each training set. A fold that would lose precision is left to the refit.
namespace restrap {

Predictor::Shortcut least_squares_shortcut(const Matrix& x, std::span<const double> y,
                                           double penalty, Progress& progress);

Predictor::Shortcut logistic_shortcut(const Matrix& x, std::span<const double> y, double penalty,
                                      Progress& progress);

}  // namespace restrap
