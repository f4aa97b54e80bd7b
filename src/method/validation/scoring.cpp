#include "method/validation/scoring.hpp"

#include <cmath>
#include <map>

#include "base/simd/arithmetic.hpp"
#include "base/simd/reductions.hpp"
#include "statistic/evaluator.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {
namespace {

// Few enough rows for their terms to stay in the cache.
constexpr size_t kTileRows = 2048;

Values truth_of(const Response& response, std::span<const Row> rows) {
  return Values(std::span(response.values)).at_rows(rows);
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

Vector totals_of(const SumLeaf& sum, const Runs& folds) {
  Vector totals(folds.size());
  if (folds.are_singles()) {
    summand_values(sum.summand(), 0, 1, totals);
    return totals;
  }
  std::array<double, 1024> tile;
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    in_tiles(folds[fold], tile.size(), [&](Range rows) {
      summand_values(sum.summand(), rows.begin, 1, {tile.data(), rows.size()});
      totals[fold] += total({tile.data(), rows.size()});
    });
  }
  return totals;
}

// The metric of each fold. Sums are added up fold by fold, since there may be a fold for every row.
Vector scores_of_sums(const Plan& plan, const Runs& folds) {
  std::vector<Vector> leaves;
  for (const SumLeaf* sum : plan.parts()[0].leaves_if_all<SumLeaf>()) {
    leaves.push_back(totals_of(*sum, folds));
  }
  return values_from(plan, leaves);
}

Runs one_run(size_t length) {
  Runs runs;
  runs.add(length);
  return runs;
}

double score_of_ranks(const Metric& metric, std::span<const double> truth,
                      std::span<const double> predicted) {
  if (truth.size() < 2) return kNaN;
  const auto plan = plan_of(metric, Values(truth), Values(predicted));
  const Part& part = plan->parts()[0];
  return values_from(*plan, {{part.leaf(0).value(Draw(part.design()))}})[0];
}

MetricScores scores_by_plan(const Metric& metric, const Values& truth, const Values& predicted,
                            const Runs& folds) {
  if (metric.form == Metric::Form::ranks) {
    MetricScores scores{score_of_ranks(metric, truth, predicted)};
    for (size_t fold = 0; fold < folds.size(); ++fold) {
      const Range rows = folds[fold];
      scores.folds.push_back(rows.size() == truth.size()
                                 ? scores.pooled
                                 : score_of_ranks(metric, rows.of<const double>(truth),
                                                  rows.of<const double>(predicted)));
    }
    return scores;
  }
  const auto plan = plan_of(metric, truth, predicted);
  return {scores_of_sums(*plan, one_run(truth.size()))[0], scores_of_sums(*plan, folds)};
}

// The variance, with divisor n, of values that come a tile at a time.
class Spread {
 public:
  void add(std::span<const double> values) {
    if (count_ == 0) origin_ = values[0];
    const auto sums = power_sums(values, {}, origin_, 1);
    count_ += static_cast<double>(values.size());
    sum_ += sums[0];
    squares_ += sums[1];
  }
  double variance() const { return excess(squares_, sum_ / count_ * sum_) / count_; }

 private:
  double origin_ = 0;
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

// The means of a metric's row terms, and the variances of the truth, from one pass.
struct TermMeans {
  TermMeans(Metric::Column terms_of, const Response& response, const Round& round,
            std::span<const double> predicted, const Runs& folds) {
    const bool are_runs = folds.size() > 0 && !folds.are_singles();
    const Runs runs = are_runs ? folds : one_run(predicted.size());
    of_folds.reserve(folds.size());
    Spread all;
    for (size_t run = 0; run < runs.size(); ++run) {
      Spread own;
      double sum = 0;
      in_tiles(runs[run], kTileRows, [&](Range rows) {
        const Values truth = truth_of(response, rows.of(std::span(round.held)));
        const Values terms = terms_of(truth, Values(rows.of(predicted)));
        sum += total(terms);
        all.add(truth);
        if (are_runs) own.add(truth);
        if (!are_runs && folds.size() > 0)
          of_folds.insert(of_folds.end(), terms.begin(), terms.end());
      });
      pooled += sum;
      if (!are_runs) continue;
      of_folds.push_back(sum / static_cast<double>(runs[run].size()));
      fold_variances.push_back(own.variance());
    }
    pooled /= static_cast<double>(predicted.size());
    variance = all.variance();
  }

  MetricScores scores(const Metric& metric) const {
    if (is_of_row_terms(metric)) {
      MetricScores found{from_mean_term(metric, pooled), of_folds};
      for (double& score : found.folds) score = from_mean_term(metric, score);
      return found;
    }
    const auto r2 = [](double error, double spread) {
      return spread > 0 ? 1 - error / spread : kNaN;
    };
    MetricScores found{r2(pooled, variance), Vector(of_folds.size(), kNaN)};
    for (size_t fold = 0; fold < fold_variances.size(); ++fold) {
      found.folds[fold] = r2(of_folds[fold], fold_variances[fold]);
      found.steadied.push_back(r2(of_folds[fold], variance));
    }
    return found;
  }

  double pooled = 0;
  double variance;
  Vector of_folds;
  Vector fold_variances;  // none where each fold is one row
};

}  // namespace

const Vector& judged_by(const Metric& metric, const Response& response,
                        const Predictions& predictions) {
  const bool takes_values = metric.takes == Metric::Takes::classes ||
                            metric.takes == Metric::Takes::decisions || response.classes == 0;
  return takes_values ? predictions.values : predictions.scores;
}

Values row_terms(const Metric& metric, const Response& response, const Round& round,
                 const Predictions& predictions) {
  return metric.columns[0](truth_of(response, round.held),
                           Values(std::span(judged_by(metric, response, predictions))));
}

bool is_of_row_terms(const Metric& metric) {
  return metric.form == Metric::Form::mean || metric.form == Metric::Form::root_mean;
}

double from_mean_term(const Metric& metric, double mean) {
  return metric.form == Metric::Form::root_mean ? std::sqrt(std::max(0.0, mean)) : mean;
}

std::vector<MetricScores> score_round(std::span<const Metric* const> metrics,
                                      const Response& response, const Round& round,
                                      const Predictions& predictions, bool of_folds) {
  const Runs none;
  const Runs& folds = of_folds ? round.folds : none;
  std::map<Metric::Column, TermMeans> means;  // mse, rmse and r2 share their terms
  std::vector<MetricScores> all;
  for (const Metric* metric : metrics) {
    const std::span predicted(judged_by(*metric, response, predictions));
    if (is_of_row_terms(*metric) || metric->name == "r2") {
      const Metric::Column terms = metric->columns[0];
      all.push_back(means.try_emplace(terms, terms, response, round, predicted, folds)
                        .first->second.scores(*metric));
    } else {
      all.push_back(
          scores_by_plan(*metric, truth_of(response, round.held), Values(predicted), folds));
    }
  }
  return all;
}

}  // namespace restrap
