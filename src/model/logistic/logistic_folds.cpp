#include "model/logistic/logistic_folds.hpp"

#include <cmath>

#include "base/linalg/factorisations.hpp"
#include "base/linalg/lane_algebra.hpp"
#include "base/linalg/row_passes.hpp"
#include "base/simd/margins.hpp"
#include "base/simd/reductions.hpp"
#include "design/schemes/covariance.hpp"
#include "model/linear/least_squares.hpp"

namespace restrap {

struct LogisticFolds::Descent {
  bool is_running() const { return factor && !has_converged; }

  // `slope` is that of all the rows. A descent whose steps do not shrink fast is given up.
  void step(Vector slope, std::span<const double> penalties) {
    Vector residuals = times(held, at);
    to_miss_chances(residuals);
    const Vector own = times(residuals, held);
    for (size_t j = 0; j < at.size(); ++j) {
      slope[j] -= own[j] + (penalties.empty() ? 0 : penalties[j] * at[j]);
    }
    const Vector change = factor->solve(slope);
    for (size_t j = 0; j < at.size(); ++j) at[j] += change[j];
    const double size = largest_distance(change, 0);
    // The steps to come shrink by about the same ratio, and add up to less than this.
    const double rest = std::isinf(last_size) ? size : std::min(size, 20 * size * size / last_size);
    has_converged = rest < kConvergedStep;
    if (!has_converged && !(size < 0.7 * last_size)) factor.reset();
    last_size = size;
  }

  Matrix held;
  Vector at;
  std::optional<Cholesky> factor{};
  double last_size = kInfinity;
  bool has_converged = false;
};

LogisticFolds::LogisticFolds(const Matrix& rows, Vector whole_fit)
    : rows_(rows),
      whole_fit_(std::move(whole_fit)),
      whole_(LogLoss(rows, {}).derivatives(whole_fit_)) {}

LogisticFolds::Descent LogisticFolds::start(const Fold& fold) const {
  Descent descent{Matrix(fold.held.size(), rows_.columns()), whole_fit_};
  copy_rows(rows_, fold.held, descent.held.from());
  Matrix second = whole_.second;
  add_times(second, -1, LogLoss(descent.held, {}).derivatives(whole_fit_).second);
  for (size_t j = 0; j < fold.penalties.size(); ++j) second[j][j] += fold.penalties[j];
  descent.factor = Cholesky::of(second, diagonal_of(whole_.second), kWellConditioned);
  if (descent.factor) descent.step(whole_.slope, fold.penalties);
  return descent;
}

// Within this distance of the whole fit, the slope's Taylor series to the square leaves out less
// than a converged step. A miss chance has a third derivative of at most 1/8, so the rest is at
// most the sum over rows of |x| |x.move|^3 / 48, which is bounded in two ways.
double LogisticFolds::series_reach() const {
  const size_t k = rows_.columns();
  double longest = 0;
  double fourth_powers = 0;
  for (size_t row = 0; row < rows_.rows(); ++row) {
    const double squares = dot(rows_[row], rows_[row]);
    longest = std::max(longest, squares);
    fourth_powers += square(squares);
  }
  const double widest = Spectrum(cross_products(rows_, RowList::all_of(rows_)), k).values.back();
  const double flattest = Spectrum(whole_.second, k).values[0];
  return std::cbrt(48 * kConvergedStep / 2 * flattest / std::min(fourth_powers, longest * widest));
}

// A row for each pair of coefficients, with the factor that its term has in the slope's series.
Matrix LogisticFolds::third_derivatives() const {
  const size_t k = rows_.columns();
  Vector bends = times(rows_, whole_fit_);
  to_miss_chances(bends);
  for (double& miss : bends) miss *= (1 - miss) * (1 - 2 * miss);
  Matrix third(pair_index(k, 0), k);
  Matrix tile(kLanes, k);
  Matrix columns(k, kLanes);
  Matrix pairs(third.rows(), kLanes);
  in_tiles({0, rows_.rows()}, kLanes, [&](Range some) {
    copy_rows(rows_, {some.begin, some.size()}, tile.from());
    rows_to_columns(tile.all(), {0, some.size()}, columns.from());
    set_pairs(columns, k, pairs);
    weigh_rows(tile, some.of(std::span(bends)), tile);
    add_product({pairs.data(), pairs.rows(), some.size(), kLanes, 1}, tile.all(), third.from());
  });
  for (size_t j = 0; j < k; ++j) {
    for (double& cell : third[pair_index(j, j)]) cell /= 2;
  }
  return third;
}

Matrix LogisticFolds::slopes_by_series(const Matrix& moves) const {
  const Matrix& third = third_.get([&] { return third_derivatives(); });
  Matrix pairs(moves.rows(), third.rows());
  Matrix slopes = product(moves.all(), whole_.second);
  for (size_t fold = 0; fold < moves.rows(); ++fold) {
    const auto move = moves[fold];
    for (size_t a = 0; a < move.size(); ++a) {
      slopes[fold][a] = whole_.slope[a] - slopes[fold][a];
      for (size_t b = 0; b <= a; ++b) pairs[fold][pair_index(a, b)] = move[a] * move[b];
    }
  }
  add_product(pairs.all(), third.all(), slopes.from());
  return slopes;
}

Matrix LogisticFolds::slopes_by_rows(const Matrix& moves) const {
  constexpr size_t kTileRows = 64;
  Matrix coefficients = transposed(moves);
  for (size_t j = 0; j < coefficients.rows(); ++j) {
    for (double& cell : coefficients[j]) cell += whole_fit_[j];
  }
  Matrix slopes(moves.rows(), moves.columns());
  Matrix residuals(kTileRows, moves.rows());
  in_tiles({0, rows_.rows()}, kTileRows, [&](Range some) {
    const Strided tile = rows_.slice(some.begin, some.size());
    set_product(tile, coefficients.all(), residuals.from());
    to_miss_chances(residuals.cells(some.size()));
    add_product(residuals.slice(0, some.size()).transposed(), tile, slopes.from());
  });
  return slopes;
}

// With the series, leaving out each of many rows costs no pass over the others.
std::vector<Vector> LogisticFolds::fit(std::span<const Fold> folds, size_t all_folds,
                                       Progress& progress) const {
  const size_t k = rows_.columns();
  const bool series_pays = all_folds > kAtOnce && 8 * all_folds > k * k;
  const double reach = series_pays ? reach_.get([&] { return series_reach(); }) : 0;
  std::vector<Descent> descents;
  for (const Fold& fold : folds) descents.push_back(start(fold));
  while (true) {
    progress.poll();
    std::vector<Row> running = first_rows(folds.size());
    std::erase_if(running, [&](Row fold) { return !descents[fold].is_running(); });
    if (running.empty()) break;
    Matrix moves(running.size(), k);
    bool are_near = true;
    for (size_t i = 0; i < running.size(); ++i) {
      std::ranges::transform(descents[running[i]].at, whole_fit_, moves[i].begin(), std::minus());
      are_near = are_near && std::sqrt(dot(moves[i], moves[i])) < reach;
    }
    const Matrix slopes = are_near ? slopes_by_series(moves) : slopes_by_rows(moves);
    for (size_t i = 0; i < running.size(); ++i) {
      descents[running[i]].step({slopes[i].begin(), slopes[i].end()}, folds[running[i]].penalties);
    }
  }
  std::vector<Vector> fits;
  for (Descent& each : descents) fits.push_back(each.has_converged ? std::move(each.at) : Vector());
  return fits;
}

}  // namespace restrap
