#include "model/logistic/logistic.hpp"

#include <cmath>

#include "base/linalg/row_passes.hpp"
#include "base/simd/lanes.hpp"
#include "base/simd/margins.hpp"
#include "base/simd/reductions.hpp"
#include "design/schemes/covariance.hpp"
#include "model/linear/least_squares.hpp"

namespace restrap {
namespace {

Vector fit_unpenalised(const Matrix& x, Matrix rows) {
  const Matrix back = unit_variance_basis(x, {});
  multiply_by(rows, back);
  const LogisticFit fit = fit_logistic(rows, {}, 0, Vector(x.columns()));
  if (!fit.curvature) throw separation_along(x, times(back, fit.last_step));
  return times(back, fit.coefficients);
}

}  // namespace

Matrix signed_rows(Matrix x, std::span<const double> y) {
  Vector signs(y.size());
  std::ranges::transform(y, signs.begin(), [](double kind) { return 2 * kind - 1; });
  weigh_rows(x, signs, x);
  return x;
}

void to_chances(std::span<double> log_odds) {
  for (double& value : log_odds) value = -value;
  to_miss_chances(log_odds);
}

LogLoss::LogLoss(const Matrix& rows, std::span<const double> weights)
    : rows_(rows), weights_(weights), largest_cell_(largest_distance(rows.cells(rows.rows()), 0)) {}

// Few columns fill too little of a vector, so a tile of rows is turned to lie along it.
LogLoss::Derivatives LogLoss::narrow_derivatives(std::span<const double> at) const {
  const size_t k = at.size();
  Matrix tile(k, kLanes);
  Matrix sums(k + pair_index(k, 0), Matrix::kPadding);
  LaneValues weights;
  weights.fill(1);
  in_tiles({0, rows_.rows()}, kLanes, [&](Range some) {
    if (some.size() < kLanes) tile.clear();
    if (!weights_.empty()) std::ranges::copy(some.of(weights_), weights.begin());
    rows_to_columns(rows_.all(), {some.begin, some.size()}, tile.from());
    add_tile_derivatives(tile, at, weights.data(), sums);
  });
  const Vector totals = times(sums, Vector(sums.columns(), 1));
  Derivatives found{{totals.data(), totals.data() + k}, Matrix(k, k)};
  for (size_t a = 0; a < k; ++a)
    std::copy_n(&totals[k + pair_index(a, 0)], a + 1, found.second[a].data());
  mirror(found.second);
  return found;
}

LogLoss::Derivatives LogLoss::derivatives(std::span<const double> at) const {
  if (at.size() <= 12 && rows_.rows() >= kLanes) return narrow_derivatives(at);
  Vector residuals = times(rows_, at);
  Vector curvatures(residuals.size());
  to_pulls(residuals, weights_, curvatures);
  return {times(residuals, rows_), cross_products(rows_, RowList::all_of(rows_), {}, curvatures)};
}

double LogLoss::value(std::span<const double> at) const {
  Vector losses = times(rows_, at);
  to_log_losses(losses);
  return weights_.empty() ? total(losses) : dot(losses, weights_);
}

// A row's curvature grows at most e-fold while its margin moves by 1, so such a step goes downhill.
// A longer one is halved until the loss falls, or rises by no more than its rounding.
Vector LogLoss::downhill(const Vector& from, std::span<const double> step,
                         const Penalty& penalty) const {
  double farthest = 0;
  for (const double part : step) farthest += std::abs(part) * largest_cell_;
  if (farthest > 1) farthest = largest_distance(times(rows_, step), 0);
  const double before = farthest > 1 ? value(from) + penalty(from) : 0;
  for (double length = 1;; length /= 2) {
    Vector to = from;
    for (size_t j = 0; j < to.size(); ++j) to[j] += length * step[j];
    if (!(length * farthest > 1) || value(to) + penalty(to) <= before * (1 + 1e-12)) return to;
  }
}

// Where the classes are separated, each step adds about 1 to the margins and never shrinks, until
// the curvature is lost in rounding.
LogisticFit fit_logistic(const Matrix& rows, std::span<const double> weights, double penalty,
                         Vector start) {
  constexpr int kMostSteps = 100;
  const double size = weights.empty() ? static_cast<double>(rows.rows()) : total(weights);
  const Vector least(start.size(), penalty > 0 ? 0 : size);
  const LogLoss loss(rows, weights);
  const auto cost = [&](std::span<const double> at) {
    return penalty / 2 * dot(at.subspan(1), at.subspan(1));
  };
  LogisticFit fit{std::move(start)};
  for (int steps = 0; steps < kMostSteps; ++steps) {
    auto [slope, second] = loss.derivatives(fit.coefficients);
    for (size_t j = 1; j < slope.size(); ++j) {
      slope[j] -= penalty * fit.coefficients[j];
      second[j][j] += penalty;
    }
    auto factor = Cholesky::of(second, least, 1e-14);
    if (!factor) break;
    fit.last_step = factor->solve(slope);
    fit.coefficients = loss.downhill(fit.coefficients, fit.last_step, cost);
    if (is_last_newton_step(largest_distance(fit.last_step, 0))) {
      fit.curvature = std::move(factor);
      break;
    }
  }
  return fit;
}

Matrix unit_variance_basis(const Matrix& x, std::span<const Range> categories) {
  auto back = direct_basis(x, {}, categories);
  if (!back) back = triangular_inverse(independent_factor(x, x.columns()), x.columns());
  for (double& cell : back->cells()) cell *= std::sqrt(static_cast<double>(x.rows()));
  return std::move(*back);
}

Unfit separation_along(const Matrix& x, Vector direction) {
  const Matrix columns = transposed(x);
  for (size_t j = 0; j < direction.size(); ++j) {
    direction[j] *= largest_distance(columns[j], columns[j][0]);
  }
  Unfit unfit{Unfit::Cause::separated, {}};
  for (size_t j = 1; j < direction.size(); ++j) {
    if (std::abs(direction[j]) >= largest_distance(direction, 0) / 20) unfit.columns.push_back(j);
  }
  return unfit;
}

std::vector<Vector> logistic_path(const Matrix& x, std::span<const double> y,
                                  std::span<const double> penalties) {
  Matrix rows = signed_rows(x, y);
  if (penalties[0] == 0) return {fit_unpenalised(x, std::move(rows))};
  std::vector<Vector> path;
  for (const double penalty : penalties) {
    LogisticFit fit =
        fit_logistic(rows, {}, penalty, path.empty() ? Vector(x.columns()) : path.back());
    if (!fit.curvature) throw separation_along(x, fit.last_step);
    path.push_back(std::move(fit.coefficients));
  }
  return path;
}

}  // namespace restrap
