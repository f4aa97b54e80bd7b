#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/products.hpp"
#include "scheme/design.hpp"

// Factorisations. Eigen is slow to compile, so only this module includes it.
namespace restrap {

using Vector = std::vector<double>;

/// The rows 0 to count - 1.
std::vector<Row> first_rows(size_t count);

Matrix product(const Strided& a, const Matrix& b);
/// x times a column, and a row times x.
Vector times(const Matrix& x, std::span<const double> column);
Vector times(std::span<const double> row, const Matrix& x);

/// The symmetric sums of products of x's columns over `rows`. `last` and `weights` may be empty,
/// and otherwise have a value for each row of x: one more column, and the row's weight.
Matrix cross_products(const Matrix& x, std::span<const Row> rows, std::span<const double> last = {},
                      std::span<const double> weights = {});

Vector diagonal_of(const Matrix& square);

/// Solves with the leading rows and columns of a symmetric matrix.
class Cholesky {
 public:
  /// Nothing if some column keeps less than its entry of `least` once the earlier columns are
  /// taken out of it, times `share`. The size of `least` is that of the system.
  static std::optional<Cholesky> of(const Matrix& symmetric, std::span<const double> least,
                                    double share);

  Vector solve(std::span<const double> right) const;
  Matrix inverse() const;

 private:
  Matrix factor_;
};

/// The eigenvectors of a symmetric matrix's leading `size` rows, as rows, by rising value.
struct Spectrum {
  Spectrum(const Matrix& symmetric, size_t size);

  Vector values;
  Matrix vectors;
};

/// The square R of a Householder QR of these rows, which has their cross-products.
Matrix triangular_factor(const Matrix& x, Range rows);

/// The inverse of an upper triangle's leading `size` rows.
Matrix triangular_inverse(const Matrix& upper, size_t size);

/// The first of the leading `size` columns of a triangular factor that the earlier ones explain,
/// after those that explain it. Empty if there is none.
std::vector<size_t> dependent_columns(const Matrix& upper, size_t size);

}  // namespace restrap
