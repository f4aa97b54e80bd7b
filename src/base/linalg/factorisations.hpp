#pragma once

#include "base/linalg/algebra.hpp"

// What ill-conditioned and singular problems need. Eigen is slow to compile, so only this module
// includes it.
namespace restrap {

/// The eigenvectors of a symmetric matrix's leading `size` rows, as rows, by rising value.
struct Spectrum {
  Spectrum(const Matrix& symmetric, size_t size);

  Vector values;
  Matrix vectors;
};

/// The square R of a Householder QR of these rows, which has their cross-products.
Matrix triangular_factor(const Matrix& x, Range rows);

/// The first of the leading `size` columns of a triangular factor that the earlier ones explain,
/// after those that explain it. Empty if there is none.
std::vector<size_t> dependent_columns(const Matrix& upper, size_t size);

}  // namespace restrap
