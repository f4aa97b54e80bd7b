// One tree serves all the folds whose scales are near the whole data's.
#include <cmath>
#include <memory>
#include <numeric>

#include "model/fits.hpp"
#include "model/neighbours/neighbour_search.hpp"
#include "model/preparation.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

// A column that never varies adds the same to every distance, and gets no weight.
void write_weights(const ColumnVariances& spreads, std::span<double> out) {
  for (size_t j = 1; j < out.size(); ++j) {
    const double variance = spreads.variance(j);
    out[j] = variance > 0 ? 1 / variance : 0;
  }
}

Matrix weights_of(const Matrix& x, RowList rows) {
  Matrix weights(1, x.columns());
  write_weights({x, rows}, weights[0]);
  return weights;
}

class Neighbours {
 public:
  Neighbours(const Problem& problem, RowList scaled_by)
      : problem_(problem),
        weights_(weights_of(problem.features.x, scaled_by)),
        tree_(problem.features.x, problem.response, weights_) {}

  // Each fold of the round trains on the known rows, less its own if it `holds_out`.
  void predict(const Round& round, RowList known, bool holds_out, Matrix weights, const Loop& loop,
               Predicted out, std::span<uint8_t> done) const {
    constexpr size_t kQueriesInJob = 32 * kProbes;
    NeighbourTask task{.holds_out = holds_out, .weights = std::move(weights)};
    for (size_t fold = 0; fold < done.size(); ++fold) {
      task.stretches.push_back(stretch_of(task.weights[fold]));
      const size_t trained = known.size() - (holds_out ? round.folds[fold].size() : 0);
      done[fold] =
          task.stretches[fold].least > 0 && trained >= problem_.pipeline.neighbours ? 1 : 0;
    }
    tally_known(known, task);
    const std::vector<size_t> query_of_place = gather_queries(round, done, task);
    hide_points(task);
    Predictions answers{Vector(task.queries.size()),
                        Vector(out.scores.empty() ? 0 : task.queries.size())};
    loop(task.queries.size(), kQueriesInJob, [&](Range job) {
      NeighbourSearch search(problem_, tree_, task);
      in_tiles(job, kProbes, [&](Range queries) {
        problem_.progress.poll();
        search.predict(queries, {answers.values, answers.scores});
      });
    });
    for (size_t place = 0; place < query_of_place.size(); ++place) {
      const size_t query = query_of_place[place];
      if (query == kNoQuery) continue;
      out.values[place] = answers.values[query];
      if (!out.scores.empty()) out.scores[place] = answers.scores[query];
    }
  }

  const Matrix& weights() const { return weights_; }

 private:
  static constexpr size_t kNoQuery = SIZE_MAX;

  // Its least is 0 if these weights are so unlike the tree's that it would rule out too few points.
  NeighbourTask::Stretch stretch_of(std::span<const double> weights) const {
    constexpr double kMostDistortion = 9;
    double least = 1;
    double most = 1;
    for (size_t j = 1; j < weights.size(); ++j) {
      if (weights[j] == weights_[0][j]) continue;
      least = std::min(least, weights[j] / weights_[0][j]);
      most = std::max(most, weights[j] / weights_[0][j]);
    }
    return {most <= kMostDistortion * least ? std::sqrt(least) : 0, std::sqrt(most)};
  }

  void add_row(size_t row, Tally& tally) const {
    tally = {tally.rows + 1, tally.sum + problem_.response.values[row]};
  }

  void tally_known(RowList known, NeighbourTask& task) const {
    task.known.resize(tree_.size());
    for (size_t i = 0; i < known.size(); ++i)
      add_row(known[i], task.known[tree_.point_of(known[i])]);
    task.known_before.resize(tree_.size() + 1);
    for (size_t point = 0; point < tree_.size(); ++point) {
      task.known_before[point + 1] =
          task.known_before[point] + (task.known[point].rows > 0 ? 1 : 0);
    }
  }

  // Returns the query of each held row.
  std::vector<size_t> gather_queries(const Round& round, std::span<const uint8_t> is_wanted,
                                     NeighbourTask& task) const {
    std::vector<size_t> query_of_place(round.held.size(), kNoQuery);
    std::vector<Row> last_fold(tree_.size(), UINT32_MAX);
    const auto each_held = [&](auto use) {
      std::ranges::fill(last_fold, UINT32_MAX);
      for (Row fold = 0; fold < is_wanted.size(); ++fold) {
        const Range places = round.folds[fold];
        for (size_t place = places.begin; is_wanted[fold] != 0 && place < places.end; ++place) {
          const Row point = tree_.point_of(round.held[place]);
          use(place, point, fold, std::exchange(last_fold[point], fold) != fold);
        }
      }
    };
    std::vector<size_t>& starts = task.first_query = std::vector<size_t>(tree_.size() + 1);
    each_held([&](size_t, Row point, Row, bool is_new) { starts[point + 1] += is_new ? 1 : 0; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<size_t> ends = starts;
    task.queries.resize(starts.back());
    each_held([&](size_t place, Row point, Row fold, bool is_new) {
      if (is_new) task.queries[ends[point]++] = {point, fold, {}};
      query_of_place[place] = ends[point] - 1;
      add_row(round.held[place], task.queries[ends[point] - 1].own);
    });
    return query_of_place;
  }

  void hide_points(NeighbourTask& task) const {
    task.hidden_from.assign(tree_.size() + kLeafPoints, PointLeaf::kEveryFold);
    for (size_t point = 0; point < tree_.size(); ++point) {
      if (task.known[point].rows > 0) task.hidden_from[point] = PointLeaf::kNoFold;
    }
    for (const auto& [point, fold, own] : task.queries) {
      if (!task.holds_out || own.rows < task.known[point].rows) continue;
      task.hidden_from[point] = static_cast<int32_t>(fold);
    }
  }

  Problem problem_;
  Matrix weights_;
  PointTree tree_;
};

Round round_of(std::span<const Row> test) {
  Round round;
  round.add_fold(test);
  return round;
}

// A fold that would lose precision keeps weights of 0, which no tree serves.
Matrix weights_without_folds(const Matrix& x, const Round& round, const Loop& loop) {
  const ColumnVariances whole(x);
  Matrix weights(round.folds.size(), x.columns());
  loop(weights.rows(), 1 + weights.rows() / 256, [&](Range folds) {
    for (size_t fold = folds.begin; fold < folds.end; ++fold) {
      if (const auto rest = whole.without(round.test(fold))) write_weights(*rest, weights[fold]);
    }
  });
  return weights;
}

}  // namespace

void fit_neighbours(const Problem& problem, std::span<const Row> train, std::span<const Row> test,
                    Predicted out) {
  if (problem.pipeline.neighbours > train.size()) {
    fail("knn:{} needs that many training rows, but a fold has {}. Use fewer neighbours.",
         problem.pipeline.neighbours, train.size());
  }
  const Neighbours neighbours(problem, train);
  const Loop in_turn = [](size_t count, size_t each, const auto& job) {
    in_tiles({0, count}, each, job);
  };
  uint8_t done = 0;
  neighbours.predict(round_of(test), train, false, neighbours.weights(), in_turn, out, {&done, 1});
}

Predictor::Shortcut neighbours_shortcut(const Problem& problem) {
  const Matrix& x = problem.features.x;
  const auto whole = std::make_shared<const Neighbours>(problem, RowList::all_of(x));
  return [whole, &x](const Round& round, const Loop& loop, Predictions& out,
                     std::span<uint8_t> done) {
    if (round.training == Round::Training::rest) {
      return whole->predict(round, RowList::all_of(x), true, weights_without_folds(x, round, loop),
                            loop, {out.values, out.scores}, done);
    }
    for (size_t fold = 0; fold < done.size(); ++fold) {
      const std::vector<Row> train = round.train(fold);
      whole->predict(round_of(round.test(fold)), train, false, weights_of(x, train), loop,
                     part_of(out, round.folds[fold]), done.subspan(fold, 1));
    }
  };
}

}  // namespace restrap
