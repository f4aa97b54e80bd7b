#include "model/algebra.hpp"

// Eigen would otherwise size its blocks, and so round, by the processor's caches.
#define EIGEN_NO_CPUID
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <numeric>

namespace restrap {
namespace {

using Index = Eigen::Index;
using Stride = Eigen::OuterStride<>;

// A Matrix lies row by row, so Eigen sees its transpose.
Eigen::Map<Eigen::MatrixXd, 0, Stride> flipped(Matrix& x) {
  return {x.data(), static_cast<Index>(x.columns()), static_cast<Index>(x.rows()),
          Stride(static_cast<Index>(x.stride()))};
}

Eigen::Map<const Eigen::MatrixXd, 0, Stride> flipped(const Matrix& x, size_t size) {
  return {x.data(), static_cast<Index>(size), static_cast<Index>(size),
          Stride(static_cast<Index>(x.stride()))};
}

}  // namespace

std::vector<Row> first_rows(size_t count) {
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Matrix product(const Strided& a, const Matrix& b) {
  Matrix out(a.rows, b.columns());
  add_product(a, b.all(), out);
  return out;
}

Vector times(const Matrix& x, std::span<const double> column) {
  Vector out(x.rows());
  row_products(x, {}, column, out);
  return out;
}

Vector times(std::span<const double> row, const Matrix& x) {
  const Matrix out = product(as_row(row), x);
  return {out[0].begin(), out[0].end()};
}

Matrix cross_products(const Matrix& x, std::span<const Row> rows, std::span<const double> last,
                      std::span<const double> weights) {
  constexpr size_t kTileRows = 64;
  const size_t size = x.columns() + (last.empty() ? 0 : 1);
  Matrix sums(size, size);
  Matrix tile(std::min(kTileRows, rows.size()), size);
  Matrix weighted(weights.empty() ? 0 : tile.rows(), size);
  for (size_t first = 0; first < rows.size(); first += kTileRows) {
    const size_t count = std::min(kTileRows, rows.size() - first);
    for (size_t i = 0; i < count; ++i) {
      const Row row = rows[first + i];
      std::ranges::copy(x[row], tile[i].begin());
      if (!last.empty()) tile[i].back() = last[row];
      if (weights.empty()) continue;
      std::ranges::transform(tile[i], weighted[i].begin(),
                             [weight = weights[row]](double value) { return value * weight; });
    }
    add_product((weights.empty() ? tile : weighted).slice(0, count).transposed(), tile.all(), sums,
                Shape::lower);
  }
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) sums[b][a] = sums[a][b];
  }
  return sums;
}

Vector diagonal_of(const Matrix& square) {
  Vector diagonal(square.rows());
  for (size_t i = 0; i < diagonal.size(); ++i) diagonal[i] = square[i][i];
  return diagonal;
}

std::optional<Cholesky> Cholesky::of(const Matrix& symmetric, std::span<const double> least,
                                     double share) {
  Cholesky made;
  made.factor_ = Matrix(least.size(), least.size());
  Eigen::Ref<Eigen::MatrixXd> place = flipped(made.factor_);
  place = flipped(symmetric, least.size());
  if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(place).info() != Eigen::Success) return std::nullopt;
  for (size_t i = 0; i < least.size(); ++i) {
    if (!(square(made.factor_[i][i]) > share * least[i])) return std::nullopt;
  }
  return made;
}

Vector Cholesky::solve(std::span<const double> right) const {
  Vector solution(right.begin(), right.begin() + static_cast<Index>(factor_.rows()));
  Eigen::Map<Eigen::VectorXd> place(solution.data(), static_cast<Index>(solution.size()));
  const auto lower = flipped(factor_, factor_.rows());
  lower.triangularView<Eigen::Lower>().solveInPlace(place);
  lower.transpose().triangularView<Eigen::Upper>().solveInPlace(place);
  return solution;
}

Matrix Cholesky::inverse() const {
  const Matrix root = triangular_inverse(factor_, factor_.rows());
  return product(root.all(), root.transposed());
}

Spectrum::Spectrum(const Matrix& symmetric, size_t size) : vectors(size, size) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(flipped(symmetric, size));
  values.assign(solver.eigenvalues().begin(), solver.eigenvalues().end());
  flipped(vectors) = solver.eigenvectors();
}

// Each tile of rows is factored under the triangle so far, and so stays in the cache.
Matrix triangular_factor(const Matrix& x, Range rows) {
  const auto size = static_cast<Index>(x.columns());
  const size_t tile_rows = std::min(rows.size(), 256 + 4 * x.columns());
  Eigen::MatrixXd stack = Eigen::MatrixXd::Zero(size + static_cast<Index>(tile_rows), size);
  for (size_t first = rows.begin; first < rows.end; first += tile_rows) {
    const auto count = static_cast<Index>(std::min(tile_rows, rows.end - first));
    for (Index i = 0; i < count; ++i) {
      stack.row(size + i) = Eigen::Map<const Eigen::RowVectorXd>(x[first + i].data(), size);
    }
    Eigen::Ref<Eigen::MatrixXd> place = stack.topRows(size + count);
    const Eigen::HouseholderQR<Eigen::Ref<Eigen::MatrixXd>> in_place(place);
    stack.topRows(size).triangularView<Eigen::StrictlyLower>().setZero();
  }
  Matrix upper(x.columns(), x.columns());
  flipped(upper) = stack.topRows(size).transpose();
  return upper;
}

Matrix triangular_inverse(const Matrix& upper, size_t size) {
  Matrix inverse(size, size);
  const auto lower = flipped(upper, size);
  auto columns = flipped(inverse);
  columns.setIdentity();
  for (Index j = 0; j < columns.cols(); ++j) {
    const Index rest = columns.rows() - j;
    Eigen::Map<Eigen::VectorXd> tail(&columns(j, j), rest);
    lower.bottomRightCorner(rest, rest).triangularView<Eigen::Lower>().solveInPlace(tail);
  }
  return inverse;
}

std::vector<size_t> dependent_columns(const Matrix& upper, size_t size) {
  constexpr double kLeastShareLeft = 1e-10;
  Vector norms;
  for (size_t j = 0; j < size; ++j) {
    Vector column(j);
    for (size_t i = 0; i < j; ++i) column[i] = upper[i][j];
    norms.push_back(std::sqrt(
        std::inner_product(column.begin(), column.end(), column.begin(), square(upper[j][j]))));
    if (std::abs(upper[j][j]) > kLeastShareLeft * norms[j]) continue;
    const Vector weights = times(triangular_inverse(upper, j), column);
    std::vector<size_t> columns;
    for (size_t i = 0; i < j; ++i) {
      if (std::abs(weights[i]) * norms[i] > 1e-6 * norms[j]) columns.push_back(i);
    }
    columns.push_back(j);
    return columns;
  }
  return {};
}

}  // namespace restrap
