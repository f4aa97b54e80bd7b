#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/linalg/products.hpp"
#include "base/support/range.hpp"

// Products of whole matrices, and the triangles that solve with them.
namespace restrap {

using Vector = std::vector<double>;

/// The rows 0 to count - 1.
std::vector<Row> first_rows(size_t count);

/// Calls `use` with each run of `most` in the range. The last may be shorter.
template <class Use>
void in_tiles(Range all, size_t most, Use use) {
  for (size_t first = all.begin; first < all.end; first += most) {
    use(Range{first, std::min(all.end, first + most)});
  }
}

/// A Matrix of one row.
Matrix padded_row(std::span<const double> values);
Matrix transposed(const Matrix& x);
Vector diagonal_of(const Matrix& square);
/// Adds `factor` times `other`, which has the same shape.
void add_times(Matrix& x, double factor, const Matrix& other);

Matrix product(const Strided& a, const Matrix& b);
/// Replaces x with x times a square matrix.
void multiply_by(Matrix& x, const Matrix& square);
/// x times a column, and a row times x.
Vector times(const Matrix& x, std::span<const double> column);
Vector times(std::span<const double> row, const Matrix& x);
/// For each row of `slopes`, its product with each row of x, times that row's factor.
std::vector<Vector> scaled_products(const Matrix& slopes, const Matrix& x,
                                    std::span<const double> factors);

/// Copies the lower triangle of the leading square to the upper one.
void mirror(Matrix& square);

/// One more column beside a matrix: a value for each of its rows, less the origin.
struct ExtraColumn {
  std::span<const double> values{};
  double origin = 0;
};

/// The symmetric sums of products of x's columns over `rows`. `weights` is empty, or has one for
/// each row of x.
Matrix cross_products(const Matrix& x, RowList rows, ExtraColumn last = {},
                      std::span<const double> weights = {});

/// Solves with the leading rows and columns of a symmetric matrix.
class Cholesky {
 public:
  /// Nothing if some column keeps less than its entry of `least` once the earlier columns are
  /// taken out of it, times `share`. The size of `least` is that of the system.
  static std::optional<Cholesky> of(const Matrix& symmetric, std::span<const double> least,
                                    double share);

  /// The triangle whose cross-products are the matrix.
  const Matrix& upper() const { return upper_; }
  Vector solve(std::span<const double> right) const;
  Matrix inverse() const;

 private:
  Matrix upper_;
};

/// The inverse of an upper triangle's leading `size` rows.
Matrix triangular_inverse(const Matrix& upper, size_t size);

}  // namespace restrap
