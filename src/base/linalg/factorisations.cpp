#include "base/linalg/factorisations.hpp"

// Eigen would otherwise size its blocks, and so round, by the processor's caches.
#define EIGEN_NO_CPUID
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <numeric>

#include "base/support/progress.hpp"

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
    checkpoint();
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
