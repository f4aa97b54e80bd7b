#include "model/linear/least_squares.hpp"

#include <cmath>

#include "base/linalg/factorisations.hpp"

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
  return times(triangular_inverse(upper, k), transposed(upper)[k].first(k));
}

// Makes the intercept's column that of the category's reference level, and brings the other levels
// next to it. Those columns are orthogonal already.
Matrix levels_first(size_t size, Range category) {
  Matrix change(size, size);
  change[0][0] = 1;
  for (size_t j = 1; j < size; ++j) {
    const bool is_level = j >= category.begin && j < category.end;
    if (is_level) change[j][0] = -1;
    change[j][is_level ? j - category.begin + 1 : j + (j < category.begin ? category.size() : 0)] =
        1;
  }
  return change;
}

}  // namespace

Matrix independent_factor(const Matrix& x, size_t size) {
  Matrix upper = triangular_factor(x, {0, x.rows()});
  if (auto columns = dependent_columns(upper, size); !columns.empty()) {
    throw Unfit{Unfit::Cause::collinear, std::move(columns)};
  }
  return upper;
}

std::optional<Matrix> direct_basis(const Matrix& x, std::span<const double> weights,
                                   std::span<const Range> categories) {
  const Matrix change = levels_first(
      x.columns(), categories.empty() ? Range{} : std::ranges::max(categories, {}, &Range::size));
  const Matrix raw = cross_products(x, RowList::all_of(x), {}, weights);
  const Matrix sums = product(change.all().transposed(), product(raw.all(), change));
  const auto factor = Cholesky::of(sums, diagonal_of(sums), 100 * kWellConditioned);
  if (!factor) return std::nullopt;
  return product(change.all(), triangular_inverse(factor->upper(), x.columns()));
}

std::vector<Vector> ridge_path(const Matrix& x, std::span<const double> y,
                               std::span<const double> penalties) {
  const size_t k = x.columns();
  Matrix sums = cross_products(x, RowList::all_of(x), {y});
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
