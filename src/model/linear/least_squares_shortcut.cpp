// Each fold's cross-products are taken away from the whole data's.
#include <cmath>
#include <memory>

#include "base/linalg/leverages.hpp"
#include "model/coding.hpp"
#include "model/fits.hpp"
#include "model/linear/cross_sums.hpp"
#include "model/linear/least_squares.hpp"

namespace restrap {
namespace {

struct Whole {
  explicit Whole(const Problem& of)
      : problem(of),
        rows(RowList::all_of(of.features.x)),
        sums(problem, rows, typical_of(of.response.values, rows)),
        penalty(of.pipeline.penalty.value_or(0)) {}

  Problem problem;
  RowList rows;
  CrossSums sums;
  double penalty;
};

std::optional<WholeRidge> ridge_of(const Whole& whole) {
  const Matrix& sums = whole.sums.sums();
  const size_t k = sums.rows() - 1;
  const double n = sums[0][0];
  const auto factor = whole.sums.factor(whole.penalty, n - 1);
  if (!factor) return std::nullopt;
  Vector means;
  for (const double sum : sums[0].first(k)) means.push_back(sum / n);
  return WholeRidge{factor->inverse(),
                    factor->solve(sums[k]),
                    std::move(means),
                    whole.penalty * n / square(n - 1),
                    1e-12 * std::sqrt(sums[k][k] / n),
                    100 * kWellConditioned};
}

void leave_each_out(const Whole& whole, RowList held, const Loop& loop, std::span<double> out,
                    std::span<uint8_t> done) {
  constexpr size_t kRowsInJob = 64 * kLanes;
  const auto ridge = ridge_of(whole);
  if (!ridge) return;
  const double origin = whole.sums.origin();
  const Vector& response = whole.problem.response.values;
  loop(out.size(), kRowsInJob, [&](Range job) {
    whole.problem.progress.poll();
    Leverages leverages(*ridge);
    in_tiles(job, kLanes, [&](Range tile) {
      const RowList rows = held.part(tile.begin, tile.size());
      LaneValues y{};
      for (size_t lane = 0; lane < rows.size(); ++lane) y[lane] = response[rows[lane]] - origin;
      leverages.predict(whole.problem.features.x, rows, y);
      for (size_t lane = 0; lane < rows.size(); ++lane) out[tile.begin + lane] = y[lane] + origin;
      for (size_t lane = 0; lane < rows.size(); ++lane) {
        done[tile.begin + lane] = std::isnan(y[lane]) ? 0 : 1;
      }
    });
  });
}

}  // namespace

Predictor::Shortcut least_squares_shortcut(const Problem& problem) {
  return [whole = std::make_shared<const Whole>(problem)](
             const Round& round, const Loop& loop, Predictions& out, std::span<uint8_t> done) {
    if (round.training == Round::Training::all) {
      done[0] = whole->sums.predict(whole->penalty, round.held, out.values) ? 1 : 0;
    }
    if (round.training != Round::Training::rest) return;
    if (round.folds.are_singles() && whole->problem.pipeline.kind != Pipeline::Kind::lasso) {
      leave_each_out(*whole, round.held, loop, out.values, done);
    }
    const std::vector<Row> left = folds_left(done);
    loop(left.size(), 1, [&](Range job) {
      whole->problem.progress.poll();
      const Row fold = left[job.begin];
      const CrossSums rest =
          whole->sums.without({whole->problem, round.test(fold), whole->sums.origin()});
      const auto values = part_of(out, round.folds[fold]).values;
      done[fold] = rest.predict(whole->penalty, round.test(fold), values) ? 1 : 0;
    });
  };
}

}  // namespace restrap
