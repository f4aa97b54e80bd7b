#include "model/logistic.hpp"

#include <cmath>

#include "kernel/margins.hpp"
#include "kernel/reductions.hpp"
#include "model/least_squares.hpp"

namespace restrap {
namespace {

double penalised_loss(const LogisticPoint& point, double penalty) {
  const auto slopes = std::span(point.coefficients).subspan(1);
  return point.loss + penalty / 2 * dot(slopes, slopes);
}

// Halves the step until the loss falls, or rises by no more than its rounding.
LogisticPoint step_downhill(const Matrix& rows, std::span<const double> weights, double penalty,
                            const LogisticPoint& from, std::span<const double> step) {
  for (double length = 1;; length /= 2) {
    Vector moved = from.coefficients;
    for (size_t j = 0; j < moved.size(); ++j) moved[j] += length * step[j];
    LogisticPoint to(rows, weights, std::move(moved));
    const bool fell = penalised_loss(to, penalty) <= penalised_loss(from, penalty) * (1 + 1e-12);
    if (fell || length < 1e-9) return to;
  }
}

Vector fit_unpenalised(const Matrix& x, const Matrix& rows) {
  const Matrix back = unit_variance_basis(x);
  const LogisticFit fit = fit_logistic(product(rows.all(), back), {}, 0, Vector(x.columns()));
  if (!fit.curvature) throw separation_along(x, times(back, fit.last_step));
  return times(back, fit.point.coefficients);
}

}  // namespace

Matrix signed_rows(Matrix x, std::span<const double> y) {
  for (size_t row = 0; row < x.rows(); ++row) {
    const double sign = 2 * y[row] - 1;
    for (double& value : x[row]) value *= sign;
  }
  return x;
}

void to_chances(std::span<double> log_odds) {
  for (double& value : log_odds) value = -value;
  to_miss_chances(log_odds);
}

LogisticPoint::LogisticPoint(const Matrix& rows, std::span<const double> weights, Vector at)
    : coefficients(std::move(at)), pulls(times(rows, coefficients)), curvatures(pulls) {
  to_log_losses(curvatures);
  loss = weights.empty() ? total(curvatures) : dot(curvatures, weights);
  to_miss_chances(pulls);
  for (size_t row = 0; row < pulls.size(); ++row) {
    const double miss = pulls[row];
    pulls[row] *= weights.empty() ? 1 : weights[row];
    curvatures[row] = pulls[row] * (1 - miss);
  }
}

// Where the classes are separated, each step adds about 1 to the margins and never shrinks, until
// the curvature is lost in rounding.
LogisticFit fit_logistic(const Matrix& rows, std::span<const double> weights, double penalty,
                         Vector start) {
  constexpr int kMostSteps = 100;
  const double size = weights.empty() ? static_cast<double>(rows.rows()) : total(weights);
  const Vector least(start.size(), penalty > 0 ? 0 : size);
  std::vector<Row> used = first_rows(rows.rows());
  if (!weights.empty()) std::erase_if(used, [&](Row row) { return weights[row] == 0; });
  LogisticFit fit{LogisticPoint(rows, weights, std::move(start))};
  for (int steps = 0; steps < kMostSteps; ++steps) {
    Vector slope = times(fit.point.pulls, rows);
    Matrix second = cross_products(rows, used, {}, fit.point.curvatures);
    for (size_t j = 1; j < slope.size(); ++j) {
      slope[j] -= penalty * fit.point.coefficients[j];
      second[j][j] += penalty;
    }
    auto factor = Cholesky::of(second, least, 1e-14);
    if (!factor) break;
    fit.last_step = factor->solve(slope);
    fit.point = step_downhill(rows, weights, penalty, fit.point, fit.last_step);
    // The error after a Newton step is about the square of the step.
    if (square(largest_distance(fit.last_step, 0)) < kConvergedStep / 1000) {
      fit.curvature = std::move(factor);
      break;
    }
  }
  return fit;
}

Matrix unit_variance_basis(const Matrix& x) {
  Matrix back = triangular_inverse(independent_factor(x, x.columns()), x.columns());
  for (double& cell : back.cells()) cell *= std::sqrt(static_cast<double>(x.rows()));
  return back;
}

Unfit separation_along(const Matrix& x, Vector direction) {
  const Matrix columns = x.transposed();
  for (size_t j = 0; j < direction.size(); ++j)
    direction[j] *= largest_distance(columns[j], columns[j][0]);
  Unfit unfit{Unfit::Cause::separated, {}};
  for (size_t j = 1; j < direction.size(); ++j) {
    if (std::abs(direction[j]) >= largest_distance(direction, 0) / 20) {
      unfit.columns.push_back(j);
    }
  }
  return unfit;
}

std::vector<Vector> logistic_path(const Matrix& x, std::span<const double> y,
                                  std::span<const double> penalties) {
  const Matrix rows = signed_rows(x, y);
  std::vector<Vector> path;
  for (const double penalty : penalties) {
    if (penalty == 0) {
      path.push_back(fit_unpenalised(x, rows));
      continue;
    }
    LogisticFit fit =
        fit_logistic(rows, {}, penalty, path.empty() ? Vector(x.columns()) : path.back());
    if (!fit.curvature) throw separation_along(x, fit.last_step);
    path.push_back(std::move(fit.point.coefficients));
  }
  return path;
}

}  // namespace restrap
