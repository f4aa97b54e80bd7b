#include "model/least_squares.hpp"

#include <cmath>

namespace restrap {
namespace {

// The penalty is one more row for each coefficient.
Vector solve_by_qr(const Matrix& x, std::span<const double> y, double penalty) {
  const size_t k = x.columns();
  Matrix stack(x.rows() + k, k + 1);
  for (size_t row = 0; row < x.rows(); ++row) {
    std::ranges::copy(x[row], stack[row].begin());
    stack[row][k] = y[row];
  }
  for (size_t j = 1; j < k; ++j) stack[x.rows() + j][j] = std::sqrt(penalty);
  const Matrix upper = independent_factor(stack, k);
  return times(triangular_inverse(upper, k), upper.transposed()[k].first(k));
}

}  // namespace

Matrix independent_factor(const Matrix& x, size_t size) {
  Matrix upper = triangular_factor(x, {0, x.rows()});
  if (auto columns = dependent_columns(upper, size); !columns.empty()) {
    throw Unfit{Unfit::Cause::collinear, std::move(columns)};
  }
  return upper;
}

std::vector<Vector> ridge_path(const Matrix& x, std::span<const double> y,
                               std::span<const double> penalties) {
  const size_t k = x.columns();
  Matrix sums = cross_products(x, first_rows(x.rows()), y);
  const Vector squares = diagonal_of(sums);
  std::vector<Vector> path;
  for (const double penalty : penalties) {
    for (size_t j = 1; j < k; ++j) sums[j][j] = squares[j] + penalty;
    const auto factor = Cholesky::of(sums, std::span(squares).first(k), kWellConditioned);
    path.push_back(factor ? factor->solve(sums[k]) : solve_by_qr(x, y, penalty));
  }
  return path;
}

}  // namespace restrap
