#pragma once

#include "model/dataset.hpp"
#include "support/progress.hpp"

namespace restrap {

/// The least penalty at which the lasso uses no feature. The columns of x are centred.
double largest_lasso_penalty(const Matrix& x, std::span<const double> y);

/// For each of the falling penalties, the coefficients that minimise half the mean squared error,
/// or for classes the mean log loss, plus the penalty times their absolute values. The first
/// column of x is not penalised.
std::vector<Vector> lasso_path(const Matrix& x, const Response& y,
                               std::span<const double> penalties, Progress& progress);

}  // namespace restrap
