// Several folds descend together from the whole data's fit. Each keeps the second derivatives that
// it has there, so one pass over the rows gives a step for all of them.
#include <cmath>
#include <memory>

#include "kernel/margins.hpp"
#include "kernel/reductions.hpp"
#include "model/least_squares.hpp"
#include "model/logistic.hpp"
#include "model/preparation.hpp"
#include "model/shortcuts.hpp"

namespace restrap {
namespace {

constexpr size_t kFoldsAtOnce = 16;

struct WholeFit {
  WholeFit(const Matrix& x, std::span<const double> response, double ridge)
      : y(response),
        penalty(ridge),
        rows(signed_rows(prepare(x, {}, first_rows(x.rows()), {}, true).train, y)),
        fit(fit_logistic(rows, {}, penalty, Vector(x.columns()))),
        second(cross_products(rows, first_rows(x.rows()), {}, fit.point.curvatures)) {}

  void predict(std::span<const double> coefficients, std::span<const Row> test,
               Predicted out) const {
    row_products(rows, test, coefficients, out.scores);
    for (size_t i = 0; i < test.size(); ++i) out.scores[i] *= 2 * y[test[i]] - 1;
    to_chances(out.scores);
    out.decide();
  }

  std::span<const double> y;
  double penalty;
  Matrix rows;
  LogisticFit fit;
  Matrix second;
};

// One fold's descent.
struct Descent {
  Descent(const WholeFit& whole, std::span<const Row> held)
      : at(whole.fit.point.coefficients), penalties(at.size()) {
    Matrix second = cross_products(whole.rows, held, {}, whole.fit.point.curvatures);
    const auto cells = second.cells();
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = whole.second.data()[i] - cells[i];
    if (whole.penalty > 0 && !scale_penalties(whole, held)) return;
    for (size_t j = 1; j < at.size(); ++j) second[j][j] += penalties[j];
    factor = Cholesky::of(second, diagonal_of(whole.second), kWellConditioned);
  }

  // Over all rows each feature has a mean of 0 and a variance of 1.
  bool scale_penalties(const WholeFit& whole, std::span<const Row> held) {
    const auto all = static_cast<double>(whole.rows.rows());
    const double rest = all - static_cast<double>(held.size());
    Vector sums(at.size());
    Vector squares(at.size());
    for (const Row row : held) {
      const auto values = whole.rows[row];
      for (size_t j = 1; j < at.size(); ++j) {
        sums[j] += values[j] * values[0];
        squares[j] += square(values[j]);
      }
    }
    for (size_t j = 1; j < at.size(); ++j) {
      const double variance = (all - squares[j]) / rest - square(sums[j] / rest);
      if (variance < kWellConditioned) return false;
      penalties[j] = whole.penalty * variance;
    }
    return true;
  }

  bool is_running() const { return factor && !has_converged; }

  // A descent whose steps do not shrink fast is given up.
  void step(Vector slope) {
    for (size_t j = 0; j < at.size(); ++j) slope[j] -= penalties[j] * at[j];
    const Vector change = factor->solve(slope);
    for (size_t j = 0; j < at.size(); ++j) at[j] += change[j];
    const double size = largest_distance(change, 0);
    has_converged = size < kConvergedStep;
    if (!has_converged && !(size < 0.7 * last_size)) factor.reset();
    last_size = size;
  }

  Vector at;
  Vector penalties;
  std::optional<Cholesky> factor;
  double last_size = kInfinity;
  bool has_converged = false;
};

// The downhill slope of each descent's loss, as a row. `held` has rising (row, descent) pairs.
Matrix slopes_of(const WholeFit& whole, std::span<const Descent> descents,
                 std::span<const std::pair<Row, Row>> held) {
  constexpr size_t kTileRows = 64;
  Matrix coefficients(whole.rows.columns(), descents.size());
  for (size_t lane = 0; lane < descents.size(); ++lane) {
    for (size_t j = 0; j < coefficients.rows(); ++j) coefficients[j][lane] = descents[lane].at[j];
  }
  Matrix slopes(descents.size(), coefficients.rows());
  Matrix pulls(kTileRows, descents.size());
  auto next = held.begin();
  for (size_t first = 0; first < whole.rows.rows(); first += kTileRows) {
    const Strided tile = whole.rows.slice(first, std::min(kTileRows, whole.rows.rows() - first));
    pulls.clear();
    add_product(tile, coefficients.all(), pulls);
    to_miss_chances(pulls.cells());
    for (; next != held.end() && next->first < first + tile.rows; ++next) {
      pulls[next->first - first][next->second] = 0;
    }
    add_product(pulls.slice(0, tile.rows).transposed(), tile, slopes);
  }
  return slopes;
}

void descend_together(const WholeFit& whole, const Round& round, Range folds, Predictions& out,
                      std::span<uint8_t> done, Progress& progress) {
  std::vector<Descent> descents;
  std::vector<std::pair<Row, Row>> held;
  for (size_t fold = folds.begin; fold < folds.end; ++fold) {
    const auto sorted = static_cast<ptrdiff_t>(held.size());
    for (const Row row : round.test(fold)) held.emplace_back(row, descents.size());
    if (!std::is_sorted(held.begin() + sorted, held.end()))
      std::sort(held.begin() + sorted, held.end());
    std::inplace_merge(held.begin(), held.begin() + sorted, held.end());
    descents.emplace_back(whole, round.test(fold));
  }
  while (std::ranges::any_of(descents, &Descent::is_running)) {
    progress.poll();
    const Matrix slopes = slopes_of(whole, descents, held);
    for (size_t lane = 0; lane < descents.size(); ++lane) {
      if (descents[lane].is_running())
        descents[lane].step({slopes[lane].begin(), slopes[lane].end()});
    }
  }
  for (size_t fold = folds.begin; fold < folds.end; ++fold) {
    const Descent& descent = descents[fold - folds.begin];
    if (!descent.has_converged) continue;
    whole.predict(descent.at, round.test(fold), part_of(out, round.folds[fold]));
    done[fold] = 1;
  }
}

}  // namespace

Predictor::Shortcut logistic_shortcut(const Matrix& x, std::span<const double> y, double penalty,
                                      Progress& progress) {
  const auto whole = std::make_shared<const WholeFit>(x, y, penalty);
  if (!whole->fit.curvature) return {};
  return [whole, &progress](const Round& round, const Loop& loop, Predictions& out,
                            std::span<uint8_t> done) {
    if (round.training == Round::Training::all) {
      whole->predict(whole->fit.point.coefficients, round.held, part_of(out, round.folds[0]));
      done[0] = 1;
    } else if (round.training == Round::Training::rest) {
      loop((done.size() + kFoldsAtOnce - 1) / kFoldsAtOnce, [&](size_t job) {
        const Range folds = {job * kFoldsAtOnce, std::min(done.size(), (job + 1) * kFoldsAtOnce)};
        descend_together(*whole, round, folds, out, done, progress);
      });
    }
  };
}

}  // namespace restrap
