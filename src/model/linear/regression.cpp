#include "model/linear/regression.hpp"

#include <cmath>

#include "base/linalg/factorisations.hpp"
#include "base/linalg/row_passes.hpp"
#include "base/simd/margins.hpp"
#include "base/simd/reductions.hpp"
#include "design/schemes/covariance.hpp"
#include "model/coding.hpp"
#include "model/linear/least_squares.hpp"
#include "model/logistic/logistic.hpp"

namespace restrap {
namespace {

void scale_by_counts(Matrix& rows, const Design& design) {
  Vector roots(design.counts.size());
  std::ranges::transform(design.counts, roots.begin(), [](double n) { return std::sqrt(n); });
  weigh_rows(rows, roots, rows);
}

// A square with the cross-products of these rows. Their columns are often dependent, so the
// diagonal is raised by a little more than its rounding.
Matrix square_root_of(const Matrix& rows, Range cluster) {
  Matrix sums = cross_products(rows, {cluster.begin, cluster.size()});
  for (size_t j = 0; j < sums.rows(); ++j) sums[j][j] += 1e-14 * sums[j][j] + 1e-280;
  const auto factor = Cholesky::of(sums, diagonal_of(sums), 0);
  return factor ? factor->upper() : triangular_factor(rows, cluster);
}

// As `direct_basis`, for the features and then the response, whose column becomes the residual.
// That is 0 where the fit is exact, and then its last entry is too.
Matrix basis_by_qr(Matrix both, const Design& design, Vector& estimates) {
  const size_t k = both.columns() - 1;
  scale_by_counts(both, design);
  const Matrix upper = independent_factor(both, k);
  const Matrix back = triangular_inverse(upper, k);
  const Matrix columns = transposed(upper);
  estimates = times(back, columns[k].first(k));
  const double norm = std::abs(upper[k][k]);
  const double scale = norm <= 1e-13 * largest_distance(columns[k], 0) ? 0 : 1 / norm;
  Matrix basis(k + 1, k + 1);
  for (size_t j = 0; j < k; ++j) {
    std::ranges::copy(back[j], basis[j].begin());
    basis[j][k] = -estimates[j] * scale;
  }
  basis[k][k] = scale;
  return basis;
}

// Of the first rows and columns of `sums` with `raise` added, which must be positive definite.
Matrix raised_inverse(const Matrix& sums, Matrix raise) {
  const size_t k = raise.rows();
  for (size_t a = 0; a < k; ++a) {
    std::ranges::transform(raise[a], sums[a].first(k), raise[a].begin(), std::plus());
  }
  const auto factor = Cholesky::of(raise, Vector(k, 0), 0);
  if (factor) return factor->inverse();
  std::ranges::fill(raise.cells(), kNaN);
  return raise;
}

// The projection on what the weights leave open. The eigenvalues of e(S + e)^-1 are near 1 there
// and near 0 elsewhere, and McWeeny's step, 3P^2 - 2P^3, takes them all the way. Unlike finding the
// eigenvectors, which takes seconds for many coefficients, these steps can be cancelled.
Matrix open_projection(const Matrix& sums, size_t k) {
  constexpr int kMostSteps = 30;
  Vector diagonal = diagonal_of(sums);
  const double least = 1e-11 * largest_distance(std::span(diagonal).first(k), 0);
  Matrix raise(k, k);
  for (size_t a = 0; a < k; ++a) raise[a][a] = least;
  Matrix projection(k, k);
  add_times(projection, least, raised_inverse(sums, std::move(raise)));
  for (int step = 0; step < kMostSteps; ++step) {
    const Matrix squared = product(projection.all(), projection);
    const double unsettled = total(diagonal_of(projection)) - total(diagonal_of(squared));
    Matrix next(k, k);
    add_times(next, 3, squared);
    add_times(next, -2, product(squared.all(), projection));
    projection = std::move(next);
    if (step > 0 && !(std::abs(unsettled) > 1e-8)) break;
  }
  return projection;
}

// The pseudo-inverse. A coefficient that leans on what the weights leave open gets NaN slopes.
std::pair<Matrix, Matrix> partial_inverse(const Matrix& sums, const Matrix& back) {
  const size_t k = back.rows();
  const Matrix open = open_projection(sums, k);
  Matrix inverse = raised_inverse(sums, open);
  add_times(inverse, -1, open);
  Matrix slopes = product(back.all(), inverse);
  const Matrix leanings = product(back.all(), open);
  for (size_t j = 0; j < k; ++j) {
    if (largest_distance(leanings[j], 0) <= 1e-7 * largest_distance(back[j], 0)) continue;
    std::ranges::fill(slopes[j], kNaN);
  }
  return {std::move(inverse), std::move(slopes)};
}

}  // namespace

Regression::Regression(const Features& features, const Response& response, Design design,
                       bool condenses)
    : design_(std::move(design)),
      observations_(design_.size()),
      is_logistic_(response.classes > 0) {
  try {
    is_logistic_ ? fit_classes(features, response) : fit_least_squares(features, response);
  } catch (const Unfit& unfit) {
    refuse(unfit, features.names, "the data", "");
  }
  if (!is_logistic_ && design_.clustered() && condenses) condense();
  restore_origins(features);
  whole_.changes.resize(size());
  whole_.slopes = is_logistic_ ? product(back_.all(), whole_.slopes) : back_;
}

void Regression::fit_least_squares(const Features& features, const Response& response) {
  const size_t k = features.x.columns();
  const double origin = typical_of(response.values, RowList::all_of(features.x));
  rows_ = Matrix(design_.rows, k + 1);
  in_tiles({0, design_.rows}, 256, [&](Range tile) {
    copy_rows(features.x, {tile.begin, tile.size()}, rows_.from(tile.begin));
    for (size_t row = tile.begin; row < tile.end; ++row)
      rows_[row][k] = response.values[row] - origin;
  });
  auto basis = direct_basis(rows_, design_.counts, features.categories);
  for (size_t j = 0; basis && j < k; ++j) estimates_.push_back(-(*basis)[j][k] / (*basis)[k][k]);
  if (!basis) basis = basis_by_qr(rows_, design_, estimates_);
  multiply_by(rows_, *basis);
  estimates_[0] += origin;

  fits_exactly_ = (*basis)[k][k] == 0;
  back_ = Matrix(k, k);
  for (size_t j = 0; j < k; ++j) {
    for (size_t a = 0; a < k; ++a)
      back_[j][a] = (*basis)[j][a] / (fits_exactly_ ? 1 : (*basis)[k][k]);
  }
  whole_.solution.resize(k);
}

// Leaves the inverse of the curvature in the slopes.
void Regression::fit_classes(const Features& features, const Response& response) {
  back_ = unit_variance_basis(features.x, features.categories);
  rows_ = signed_rows(product(features.x.all(), back_), response.values);
  const LogisticFit fit = fit_logistic(rows_, design_.counts, 0, Vector(rows_.columns()));
  if (!fit.curvature) throw separation_along(features.x, times(back_, fit.last_step));
  estimates_ = times(back_, fit.coefficients);
  whole_.solution = fit.coefficients;
  const Matrix second = LogLoss(rows_, design_.counts).derivatives(fit.coefficients).second;
  whole_.slopes = Cholesky::of(second, Vector(size()), 0).value_or(*fit.curvature).inverse();
}

void Regression::condense() {
  scale_by_counts(rows_, design_);
  design_.counts = {};
  const size_t width = rows_.columns();
  const auto kept = [&](Range cluster) {
    return cluster.size() > 2 * width ? width : cluster.size();
  };
  design_.rows = 0;
  for (const Range cluster : design_.clusters) design_.rows += kept(cluster);
  Matrix shorter(design_.rows, width);
  size_t next = 0;
  for (Range& cluster : design_.clusters) {
    const size_t count = kept(cluster);
    count < cluster.size()
        ? copy_rows(square_root_of(rows_, cluster), {0, count}, shorter.from(next))
        : copy_rows(rows_, {cluster.begin, count}, shorter.from(next));
    cluster = {next, next + count};
    next += count;
  }
  rows_ = std::move(shorter);
}

void Regression::restore_origins(const Features& features) {
  for (size_t j = 1; j < size(); ++j) {
    estimates_[0] -= features.origins[j] * estimates_[j];
    for (size_t a = 0; a < size(); ++a) back_[0][a] -= features.origins[j] * back_[j][a];
  }
}

Vector Regression::changes_to(Vector solution) const {
  std::ranges::transform(solution, whole_.solution, solution.begin(), std::minus());
  return times(back_, solution);
}

Regression::Refit Regression::refit(const Draw& draw) const {
  if (!is_logistic()) {
    std::vector<Row> drawn = first_rows(rows_.rows());
    std::erase_if(drawn, [&](Row row) { return draw.weights[row] == 0; });
    return refit(cross_products(rows_, drawn, {}, draw.weights));
  }
  const LogisticFit fit = fit_logistic(rows_, draw.weights, 0, whole_.solution);
  if (!fit.curvature) return {Vector(size(), kNaN), whole_.solution, Matrix(size(), size())};
  return {changes_to(fit.coefficients), fit.coefficients,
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
  if (is_logistic()) {
    Vector misses = times(rows_, refit.solution);
    to_miss_chances(misses);
    return misses;
  }
  Vector weights(size() + 1, 1);
  std::ranges::transform(refit.solution, weights.begin(), std::negate());
  return times(rows_, weights);
}

std::vector<Vector> Regression::influences(const Design& design, const Refit& refit) const {
  std::vector<Vector> all = scaled_products(refit.slopes, rows_, residuals(refit));
  for (Vector& each : all) add_up_clusters(design, each);
  return all;
}

Vector Regression::errors(const Draw& draw, const Refit& refit) const {
  Vector found;
  for (Vector& influence : influences(*draw.design, refit)) {
    found.push_back(
        std::sqrt(sampling_covariances(draw, {&influence, 1})[0] * variance_correction()));
  }
  return found;
}

Vector Regression::model_errors() const {
  const double left = observations_ - static_cast<double>(size());
  const double variance = is_logistic() ? 1 : (fits_exactly_ ? 0 : 1 / left);
  Vector found;
  for (size_t j = 0; j < size(); ++j)
    found.push_back(std::sqrt(dot(whole_.slopes[j], back_[j]) * variance));
  return found;
}

double Regression::variance_correction() const {
  return (observations_ - 1) / (observations_ - static_cast<double>(size()));
}

}  // namespace restrap
