#include "model/regression.hpp"

#include <cmath>

#include "kernel/margins.hpp"
#include "kernel/reductions.hpp"
#include "model/coding.hpp"
#include "model/least_squares.hpp"
#include "model/logistic.hpp"
#include "scheme/covariance.hpp"

namespace restrap {
namespace {

Matrix scaled_by_counts(Matrix rows, const Design& design) {
  for (size_t row = 0; row < design.counts.size(); ++row) {
    for (double& value : rows[row]) value *= std::sqrt(design.counts[row]);
  }
  return rows;
}

Matrix condensed(const Matrix& rows, Design& design) {
  const size_t width = rows.columns();
  const auto kept = [&](Range cluster) {
    return cluster.size() > 2 * width ? width : cluster.size();
  };
  design.rows = 0;
  for (const Range cluster : design.clusters) design.rows += kept(cluster);
  Matrix shorter(design.rows, width);
  size_t next = 0;
  for (Range& cluster : design.clusters) {
    const size_t count = kept(cluster);
    const Matrix factor = count < cluster.size() ? triangular_factor(rows, cluster) : Matrix();
    const double* source = count < cluster.size() ? factor.data() : rows[cluster.begin].data();
    std::copy_n(source, count * rows.stride(), shorter[next].data());
    cluster = {next, next + count};
    next += count;
  }
  return shorter;
}

// The pseudo-inverse. A coefficient that leans on what the weights leave open gets NaN slopes.
std::pair<Matrix, Matrix> partial_inverse(const Matrix& sums, const Matrix& back) {
  const size_t k = back.rows();
  const Spectrum spectrum(sums, k);
  const auto is_open = [&](size_t a) {
    return spectrum.values[a] <= 1e-11 * spectrum.values.back();
  };
  Matrix scaled = spectrum.vectors;
  for (size_t a = 0; a < k; ++a) {
    for (double& value : scaled[a]) value = is_open(a) ? 0 : value / spectrum.values[a];
  }
  Matrix inverse = product(spectrum.vectors.all().transposed(), scaled);
  Matrix slopes = product(back.all(), inverse);
  for (size_t j = 0; j < k; ++j) {
    for (size_t a = 0; a < k && is_open(a); ++a) {
      if (std::abs(dot(back[j], spectrum.vectors[a])) <= 1e-7 * largest_distance(back[j], 0))
        continue;
      std::ranges::fill(slopes[j], kNaN);
    }
  }
  return {std::move(inverse), std::move(slopes)};
}

Vector unit_influences(const Matrix& rows, const Design& design, std::span<const double> slopes,
                       std::span<const double> residuals) {
  Vector influence = times(rows, slopes);
  std::ranges::transform(influence, residuals, influence.begin(), std::multiplies());
  add_up_clusters(design, influence);
  return influence;
}

}  // namespace

Regression::Regression(const Features& features, const Response& response, Design design,
                       bool condenses)
    : design_(std::move(design)), observations_(design_.size()) {
  try {
    response.classes > 0 ? fit_classes(features, response)
                         : fit_least_squares(features, response, condenses);
  } catch (const Unfit& unfit) {
    refuse(unfit, features.names, "the data", "");
  }
  restore_origins(features);
}

void Regression::fit_least_squares(const Features& features, const Response& response,
                                   bool condenses) {
  const size_t k = features.x.columns();
  const double origin = typical_of(response.values, first_rows(design_.rows));
  Matrix both(design_.rows, k + 1);
  for (size_t row = 0; row < both.rows(); ++row) {
    std::ranges::copy(features.x[row], both[row].begin());
    both[row][k] = response.values[row] - origin;
  }
  if (design_.clustered() && condenses) {
    both = scaled_by_counts(std::move(both), design_);
    both = condensed(both, design_);
    design_.counts = {};
  }
  const Matrix upper = design_.counts.empty()
                           ? independent_factor(both, k)
                           : independent_factor(scaled_by_counts(both, design_), k);
  back_ = triangular_inverse(upper, k);
  const Matrix columns = upper.transposed();
  estimates_ = times(back_, columns[k].first(k));
  fits_exactly_ = std::abs(upper[k][k]) <= 1e-13 * largest_distance(columns[k], 0);
  const double norm = fits_exactly_ ? 1 : std::abs(upper[k][k]);

  Matrix to_basis(k + 1, k + 1);
  for (size_t j = 0; j < k; ++j) std::ranges::copy(back_[j], to_basis[j].begin());
  for (size_t j = 0; j <= k && !fits_exactly_; ++j)
    to_basis[j][k] = (j < k ? -estimates_[j] : 1) / norm;
  rows_ = product(both.all(), to_basis);
  for (double& cell : back_.cells()) cell *= norm;
  estimates_[0] += origin;
}

void Regression::fit_classes(const Features& features, const Response& response) {
  const size_t k = features.x.columns();
  back_ = unit_variance_basis(features.x);
  rows_ = signed_rows(product(features.x.all(), back_), response.values);
  const LogisticFit fit = fit_logistic(rows_, Draw(design_).weights, 0, Vector(k));
  if (!fit.curvature) throw separation_along(features.x, times(back_, fit.last_step));
  whole_solution_ = fit.point.coefficients;
  estimates_ = times(back_, whole_solution_);
}

void Regression::restore_origins(const Features& features) {
  for (size_t j = 1; j < size(); ++j) {
    estimates_[0] -= features.origins[j] * estimates_[j];
    for (size_t a = 0; a < size(); ++a) back_[0][a] -= features.origins[j] * back_[j][a];
  }
}

Regression::Refit Regression::refit(const Draw& draw) const {
  if (!is_logistic())
    return refit(cross_products(rows_, first_rows(rows_.rows()), {}, draw.weights));
  LogisticFit fit = fit_logistic(rows_, draw.weights, 0, whole_solution_);
  if (!fit.curvature) return {Vector(size(), kNaN), whole_solution_, Matrix(size(), size())};
  Vector moved = fit.point.coefficients;
  std::ranges::transform(moved, whole_solution_, moved.begin(), std::minus());
  return {times(back_, moved), std::move(fit.point.coefficients),
          product(back_.all(), fit.curvature->inverse())};
}

Regression::Refit Regression::refit(const Matrix& sums) const {
  const size_t k = size();
  Matrix inverse;
  Matrix slopes;
  if (const auto factor = Cholesky::of(sums, Vector(k, 1), 1e-9)) {
    inverse = factor->inverse();
    slopes = product(back_.all(), inverse);
  } else {
    std::tie(inverse, slopes) = partial_inverse(sums, back_);
  }
  return {times(slopes, sums[k].first(k)), times(inverse, sums[k].first(k)), std::move(slopes)};
}

Vector Regression::residuals(const Refit& refit) const {
  Vector left = times(rows_, refit.solution);
  if (is_logistic()) to_miss_chances(left);
  for (size_t row = 0; !is_logistic() && row < left.size(); ++row) {
    left[row] = rows_[row].back() - left[row];
  }
  return left;
}

std::vector<Vector> Regression::influences(const Draw& draw, const Refit& refit) const {
  const Vector left = residuals(refit);
  std::vector<Vector> all;
  for (size_t j = 0; j < size(); ++j) {
    all.push_back(unit_influences(rows_, *draw.design, refit.slopes[j], left));
  }
  return all;
}

Vector Regression::errors(const Draw& draw, const Refit& refit) const {
  return errors(draw, refit.slopes, residuals(refit));
}

Vector Regression::errors(const Draw& draw, const Matrix& slopes,
                          std::span<const double> residuals) const {
  Vector found;
  for (size_t j = 0; j < size(); ++j) {
    Vector influence = unit_influences(rows_, *draw.design, slopes[j], residuals);
    found.push_back(
        std::sqrt(sampling_covariances(draw, {&influence, 1})[0] * variance_correction()));
  }
  return found;
}

Vector Regression::model_errors() const {
  const Matrix slopes = is_logistic() ? refit(Draw(design_)).slopes : back_;
  const double left = observations_ - static_cast<double>(size());
  const double variance = is_logistic() ? 1 : (fits_exactly_ ? 0 : 1 / left);
  Vector found;
  for (size_t j = 0; j < size(); ++j)
    found.push_back(std::sqrt(dot(slopes[j], back_[j]) * variance));
  return found;
}

double Regression::variance_correction() const {
  return (observations_ - 1) / (observations_ - static_cast<double>(size()));
}

}  // namespace restrap
