#include "model/linear/cross_sums.hpp"

#include <cmath>

#include "base/linalg/row_passes.hpp"
#include "base/simd/reductions.hpp"
#include "model/linear/lasso.hpp"
#include "model/linear/least_squares.hpp"

namespace restrap {

CrossSums::CrossSums(const Problem& problem, RowList rows, double origin)
    : problem_(&problem),
      origin_(origin),
      sums_(cross_products(problem.features.x, rows, {problem.response.values, origin})),
      squares_(diagonal_of(sums_)) {}

void CrossSums::add(const CrossSums& other) {
  add_times(sums_, 1, other.sums_);
  std::ranges::transform(squares_, other.squares_, squares_.begin(), std::plus());
}

CrossSums CrossSums::without(const CrossSums& part) const {
  CrossSums rest = *this;
  add_times(rest.sums_, -1, part.sums_);
  return rest;
}

// Each feature's sum of squares about its mean. Those of indicators are exact, and so may be 0.
std::optional<Vector> CrossSums::spreads() const {
  const size_t k = sums_.rows() - 1;
  if (sums_[k][k] < kWellConditioned * squares_[k]) return std::nullopt;
  const std::vector<bool> is_indicator = problem_->features.indicators();
  Vector found(k);
  for (size_t j = 1; j < k; ++j) {
    found[j] = sums_[j][j] - sums_[0][j] / sums_[0][0] * sums_[0][j];
    if (!is_indicator[j] && found[j] < kWellConditioned * squares_[j]) return std::nullopt;
  }
  return found;
}

// A category's levels add up to the intercept in every row, test rows too. Only the penalty settles
// that direction, and an error along it changes no prediction, so they need fewer digits.
std::optional<Cholesky> CrossSums::factor(double penalty, double rows) const {
  const auto spread = spreads();
  if (!spread) return std::nullopt;
  Vector least(squares_.begin(), squares_.end() - 1);
  if (penalty == 0) return Cholesky::of(sums_, least, kWellConditioned);
  Matrix penalised = sums_;
  for (size_t j = 1; j < least.size(); ++j) {
    penalised[j][j] += (*spread)[j] > 0 ? penalty * (*spread)[j] / rows : sums_[0][0];
  }
  for (const Range category : problem_->features.categories) {
    for (double& each : category.of(std::span(least))) each *= 1e-5;
  }
  return Cholesky::of(penalised, least, kWellConditioned);
}

std::optional<Matrix> CrossSums::lasso(std::span<const double> penalties) const {
  auto factors = spreads();
  if (!factors) return std::nullopt;
  const size_t k = factors->size();
  const double n = sums_[0][0];
  for (double& each : *factors) each = each > 0 ? std::sqrt(n / each) : 0;
  factors->push_back(1);
  Matrix scaled(k + 1, k + 1);
  scaled[0][0] = n;
  for (size_t a = 1; a <= k; ++a) {
    for (size_t b = 1; b <= k; ++b) {
      scaled[a][b] = (sums_[a][b] - sums_[0][a] / n * sums_[0][b]) * (*factors)[a] * (*factors)[b];
    }
  }
  const std::vector<Vector> fits = lasso_path(scaled, penalties, problem_->progress);
  Matrix path(fits.size(), k);
  for (size_t step = 0; step < fits.size(); ++step) {
    std::ranges::transform(fits[step], *factors, path[step].begin(), std::multiplies());
    path[step][0] = (sums_[0][k] - dot(path[step], sums_[0].first(k))) / n;
  }
  return path;
}

std::optional<Matrix> CrossSums::path(std::span<const double> penalties) const {
  if (problem_->pipeline.kind == Pipeline::Kind::lasso) return lasso(penalties);
  const size_t k = sums_.rows() - 1;
  Matrix path(penalties.size(), k);
  for (size_t step = 0; step < penalties.size(); ++step) {
    problem_->progress.poll();
    const auto solver = factor(penalties[step], sums_[0][0]);
    if (!solver) return std::nullopt;
    std::ranges::copy(solver->solve(sums_[k]), path[step].begin());
  }
  return path;
}

bool CrossSums::predict(double penalty, RowList test, std::span<double> out) const {
  auto fit = path({&penalty, 1});
  if (!fit) return false;
  (*fit)[0][0] += origin_;
  row_products(problem_->features.x, test, fit->data(), out);
  return true;
}

Vector CrossSums::squared_errors(const Matrix& path) const {
  const size_t k = path.columns();
  const Matrix pulled = product(path.all(), sums_);
  Vector errors(path.rows());
  for (size_t step = 0; step < errors.size(); ++step) {
    errors[step] = sums_[k][k] - 2 * pulled[step][k] + dot(path[step], pulled[step].first(k));
  }
  return errors;
}

}  // namespace restrap
