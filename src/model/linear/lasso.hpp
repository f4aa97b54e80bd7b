#pragma once

#include "base/support/progress.hpp"
#include "model/dataset.hpp"

// The first column is the intercept's, and the others are centred. `sums` has their cross-products,
// and last those of a response of numbers.
namespace restrap {

/// For each of the falling penalties, the coefficients that minimise half the mean squared error,
/// or for classes the mean log loss, plus the penalty times the features' absolute values.
std::vector<Vector> lasso_path(const Matrix& x, const Response& y,
                               std::span<const double> penalties, Progress& progress);
std::vector<Vector> lasso_path(const Matrix& sums, std::span<const double> penalties,
                               Progress& progress);

}  // namespace restrap
