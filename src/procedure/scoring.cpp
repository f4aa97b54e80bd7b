#include "procedure/scoring.hpp"

#include <cmath>

#include "engine/spread.hpp"
#include "kernel/reductions.hpp"
#include "statistic/evaluator.hpp"
#include "statistic/sum_leaf.hpp"

namespace restrap {
namespace {

Values truth_of(const Response& response, const Round& round) {
  return Values(std::span(response.values)).at_rows(round.held);
}

std::unique_ptr<Plan> plan_of(const Metric& metric, const Values& truth, const Values& predicted) {
  Sample sample{{}, Design(truth.size())};
  for (const Metric::Column make : metric.columns) sample.columns.push_back(make(truth, predicted));
  return std::make_unique<Plan>(std::vector{std::move(sample)}, [&](Parts& parts) {
    return metric.build(parts[0],
                        {parts[0].variable(0), parts[0].variable(metric.columns.size() - 1), 0});
  });
}

// The plan's arithmetic on each set of leaves.
Vector values_from(const Plan& plan, const std::vector<Vector>& leaves) {
  Evaluator evaluator(plan, false);
  Vector values(leaves[0].size());
  for (size_t first = 0; first < values.size(); first += kLanes) {
    const size_t lanes = std::min(kLanes, values.size() - first);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      std::copy_n(&leaves[leaf][first], lanes, evaluator.leaf(0, leaf).begin());
    }
    evaluator.run(lanes);
    std::copy_n(evaluator.values().begin(), lanes, &values[first]);
  }
  return values;
}

double value_of(const Plan& plan) {
  const Part& part = plan.parts()[0];
  const Draw observed(part.design());
  std::vector<Vector> leaves;
  for (size_t leaf = 0; leaf < part.size(); ++leaf)
    leaves.push_back({part.leaf(leaf).value(observed)});
  return values_from(plan, leaves)[0];
}

}  // namespace

Predictions predict_round(const Predictor& predictor, const Response& response, const Round& round,
                          const Workers& workers) {
  Predictions out{Vector(round.held.size()), Vector(response.classes == 2 ? round.held.size() : 0)};
  const Loop loop = [&](size_t count, const auto& job) { workers.for_each(count, false, job); };
  std::vector<uint8_t> done(round.folds.size());
  if (predictor.shortcut) predictor.shortcut(round, loop, out, done);
  std::vector<Row> left = first_rows(done.size());
  std::erase_if(left, [&](Row fold) { return done[fold] != 0; });
  workers.progress().advance(static_cast<double>(done.size() - left.size()));
  const auto refit = [&](size_t index) {
    const Row fold = left[index];
    predictor.refit(round.train(fold), round.test(fold), part_of(out, round.folds[fold]));
    workers.progress().advance(1);
  };
  spread(workers, left.size(), true, refit, [&](Range jobs, Transfer& transfer) {
    for (const Row fold : items_of(jobs, 1, left)) {
      const Predicted made = part_of(out, round.folds[fold]);
      transfer.items(made.values);
      transfer.items(made.scores);
    }
  });
  return out;
}

void for_each_round(size_t count, const Workers& workers,
                    const std::function<void(size_t, const Workers&)>& job) {
  if (count >= width_of(workers)) {
    return spread_nested(workers, count, [&](size_t index) { job(index, workers.alone()); });
  }
  for (size_t index = 0; index < count; ++index) job(index, workers);
}

const Vector& judged_by(const Metric& metric, const Response& response,
                        const Predictions& predictions) {
  const bool takes_values = metric.takes == Metric::Takes::classes ||
                            metric.takes == Metric::Takes::decisions || response.classes == 0;
  return takes_values ? predictions.values : predictions.scores;
}

Values row_terms(const Metric& metric, const Response& response, const Round& round,
                 const Predictions& predictions) {
  return metric.columns[0](truth_of(response, round),
                           Values(std::span(judged_by(metric, response, predictions))));
}

double from_mean_term(const Metric& metric, double mean) {
  return metric.form == Metric::Form::root_mean ? std::sqrt(std::max(0.0, mean)) : mean;
}

MetricScores score_round(const Metric& metric, const Response& response, const Round& round,
                         const Predictions& predictions, bool of_folds) {
  const Values truth = truth_of(response, round);
  const Values predicted(std::span(judged_by(metric, response, predictions)));
  const auto plan = plan_of(metric, truth, predicted);
  MetricScores scores{value_of(*plan)};
  if (!of_folds) return scores;

  // Sums are added up fold by fold, since there may be a fold for every row.
  if (const auto sums = plan->parts()[0].leaves_if_all<SumLeaf>(); !sums.empty()) {
    Design folds(truth.size());
    folds.clusters = round.folds;
    folds.strata = {{0, round.folds.size()}};
    std::vector<Vector> leaves;
    for (const SumLeaf* sum : sums) leaves.push_back(sum->unit_totals(folds));
    scores.folds = values_from(*plan, leaves);
    return scores;
  }
  for (const Range fold : round.folds) {
    const auto part = [&](const Values& all) {
      return Values(fold.of(std::span<const double>(all)));
    };
    scores.folds.push_back(
        fold.size() > 1 ? value_of(*plan_of(metric, part(truth), part(predicted))) : kNaN);
  }
  return scores;
}

}  // namespace restrap
