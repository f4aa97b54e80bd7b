#pragma once

#include "model/dataset.hpp"

namespace restrap {

/// Cross-products are solved directly while each column keeps this share of its sum of squares
/// after the others, which leaves about ten digits. Past that, QR takes over.
inline constexpr double kWellConditioned = 1e-5;

/// The triangular factor of x, whose leading `size` columns must be independent. Throws Unfit.
Matrix independent_factor(const Matrix& x, size_t size);

/// For each penalty, the coefficients that minimise the squared error plus the penalty times their
/// squares. The first column of x is not penalised. Throws Unfit.
std::vector<Vector> ridge_path(const Matrix& x, std::span<const double> y,
                               std::span<const double> penalties);

}  // namespace restrap
