#include "method/validation/validation_run.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "inference/distribution.hpp"
#include "method/validation/out_of_bag.hpp"
#include "model/pipeline.hpp"

namespace restrap {
namespace {

bool is_auc(const Metric* metric) { return metric->name == "auc"; }

Vector defined_among(std::span<const double> values) {
  Vector defined;
  std::ranges::copy_if(values, std::back_inserter(defined),
                       [](double x) { return std::isfinite(x); });
  return defined;
}

double mean_of_defined(std::span<const double> values) {
  const Vector defined = defined_among(values);
  return total(defined) / static_cast<double>(defined.size());
}

void append(Vector more, Vector& all) {
  if (all.empty()) return all.swap(more);
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

Round Splitting::round(size_t index, const Units& units, const Grouping& grouping,
                       const Response& response, const Key& key) const {
  if (given) return (*given)[index];
  if (is_bootstrap()) return out_of_bag(units, grouping, Randomness(key, index));
  const Generator random(key, Purpose::folds, index, folds);
  if (kind == Kind::shuffled) return shuffled_folds(units, folds, grouping, response, random);
  return kind == Kind::forward ? forward_folds(units, folds, grouping.gap)
                               : contiguous_folds(units, folds);
}

ValidationRun::ValidationRun(const Splitting& splitting, const Units& units,
                             const Grouping& grouping, const Response& response,
                             std::span<const Metric* const> metrics, const Key& key)
    : splitting_(splitting), response_(response), metrics_(metrics) {
  constexpr size_t kMostPairs = 10'000;
  std::vector<Round> made;
  for (size_t index = 0; index < splitting.rounds; ++index) {
    made.push_back(splitting.round(index, units, grouping, response, key));
  }
  rounds_ = std::make_shared<const std::vector<Round>>(std::move(made));
  if (std::ranges::any_of(metrics, is_auc) && rounds()[0].training == Round::Training::rest &&
      has_one_sided_fold(rounds()[0], response)) {
    pairs_.emplace(units, response, kMostPairs, Generator(key, Purpose::folds, 0, 0));
  }
}

ValidationRun::ValidationRun(const ValidationRun& other, const Response& response)
    : splitting_(other.splitting_),
      response_(response),
      metrics_(other.metrics_),
      rounds_(other.rounds_) {}

size_t ValidationRun::fits() const {
  return splitting_.rounds * splitting_.folds + (pairs_ ? pairs_->round.folds.size() : 0);
}

double ValidationRun::test_ratio() const {
  size_t trained = 0;
  for (size_t fold = 0; fold < splitting_.folds; ++fold) trained += rounds()[0].train_size(fold);
  return static_cast<double>(rounds()[0].held.size()) / static_cast<double>(trained);
}

ValidationRun::Outcome ValidationRun::run(const Predictor& predictor, bool of_folds,
                                          const Workers& workers) const {
  return run(metrics_, predictor, of_folds, workers);
}

// A constant ranks nothing, whatever pooling the folds' constants would suggest.
Vector ValidationRun::baselines(const Workers& workers) const {
  const auto ranks = [](const Metric* metric) { return metric->form == Metric::Form::ranks; };
  std::vector<const Metric*> scored;
  std::ranges::remove_copy_if(metrics_, std::back_inserter(scored), ranks);
  const auto scores = run(scored, featureless_predictor(response_), false, workers).scores;
  const double positives = total(response_.values) / static_cast<double>(response_.values.size());
  Vector found;
  auto next = scores.begin();
  for (const Metric* metric : metrics_) {
    found.push_back(ranks(metric) ? (is_auc(metric) ? 0.5 : positives) : (next++)->pooled);
  }
  return found;
}

ValidationRun::Outcome ValidationRun::run(std::span<const Metric* const> metrics,
                                          const Predictor& predictor, bool of_folds,
                                          const Workers& workers) const {
  Outcome outcome{std::vector<Predictions>(rounds().size()), {}};
  std::vector<std::vector<MetricScores>> by_round(rounds().size());
  for_each_round(rounds().size(), workers, [&](size_t index, const Workers& own) {
    const Round& round = rounds()[index];
    outcome.predictions[index] = predict_round(predictor, response_, round, own);
    by_round[index] = score_round(metrics, response_, round, outcome.predictions[index], of_folds);
  });
  std::optional<Predictions> fitted;
  if (splitting_.kind == Splitting::Kind::blended) {
    fitted = predict_round(predictor, response_, training_round(response_.values.size()), workers);
  }
  for (size_t m = 0; m < metrics.size(); ++m) {
    const Metric& metric = *metrics[m];
    MetricScores& scores = outcome.scores.emplace_back();
    Vector pooled;
    for (std::vector<MetricScores>& round : by_round) {
      pooled.push_back(round[m].pooled);
      append(std::move(round[m].folds), scores.folds);
      append(std::move(round[m].steadied), scores.steadied);
    }
    scores.pooled = mean_of_defined(pooled);
    if (pairs_ && is_auc(&metric)) {
      scores.pooled =
          pairs_->auc(response_, predict_round(predictor, response_, pairs_->round, workers));
    } else if (splitting_.is_bootstrap() && is_of_row_terms(metric)) {
      const double term = out_of_bag_term(metric, response_, rounds(), outcome.predictions);
      scores.pooled =
          from_mean_term(metric, fitted ? blended_term(metric, response_, term, *fitted) : term);
    }
  }
  return outcome;
}

CorrectedMean::CorrectedMean(std::span<const double> scores, double test_ratio)
    : mean(mean_of_defined(scores)) {
  const Vector defined = defined_among(scores);
  const auto count = static_cast<double>(defined.size());
  error = count > 1 ? moments_of(defined).deviation * std::sqrt(1 / count + test_ratio) : kNaN;
  df = count - 1;
}

}  // namespace restrap
