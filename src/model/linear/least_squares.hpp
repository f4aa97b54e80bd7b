#pragma once

#include "model/dataset.hpp"

namespace restrap {

/// Cross-products are solved directly while each column keeps this share of its sum of squares
/// after the others, which leaves about ten digits. Past that, QR takes over.
inline constexpr double kWellConditioned = 1e-5;

/// The triangular factor of x, whose leading `size` columns must be independent. Throws Unfit.
Matrix independent_factor(const Matrix& x, size_t size);

/// What turns x into orthonormal columns under these weights, if its cross-products are precise
/// enough to tell. It is triangular but for the widest of the `categories`, whose levels keep a
/// column each so that the rows stay mostly zeros.
std::optional<Matrix> direct_basis(const Matrix& x, std::span<const double> weights,
                                   std::span<const Range> categories);

/// For each penalty, the coefficients that minimise the squared error plus the penalty times their
/// squares. The first column of x is not penalised. Throws Unfit.
std::vector<Vector> ridge_path(const Matrix& x, std::span<const double> y,
                               std::span<const double> penalties);

}  // namespace restrap
