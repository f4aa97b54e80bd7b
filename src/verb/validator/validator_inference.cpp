// The intervals and tests of a cross-validation.
#include <algorithm>
#include <cmath>

#include "base/random/probability.hpp"
#include "base/support/text.hpp"
#include "inference/p_values.hpp"
#include "method/classical.hpp"
#include "method/interval_record.hpp"
#include "method/permutation/scores.hpp"
#include "method/validation/nested_folds.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/validator/validator.hpp"

namespace restrap {
namespace {

Interval interval_of(std::string name, std::string method, std::string reason, const Limits& limits,
                     const Confidence& confidence) {
  return {std::move(name),
          std::move(method),
          confidence.level,
          confidence.low(limits).value,
          confidence.high(limits).value,
          0,
          0,
          std::move(reason)};
}

Interval corrected_interval(const Limits& limits, const Confidence& confidence) {
  return interval_of(
      "corrected", "nadeau-bengio",
      "it is approximate, since folds share training rows and no unbiased standard error exists",
      limits, confidence);
}

Test corrected_test(const CorrectedMean& difference) {
  const double t = studentize(difference.mean, difference.error);
  const PValues p = student_p_values(t, difference.df);
  return {.method = "corrected-t",
          .statistic_name = "corrected t",
          .statistic = t,
          .null = 0,
          .p = p.absolute,
          .p_less = p.less,
          .p_greater = p.greater};
}

}  // namespace

void Validator::add_corrected_interval(const Metric& metric, const Stage& stage,
                                       std::span<const double> evidence, Result& result) const {
  if (stage.splitting.kind != Splitting::Kind::shuffled || stage.splitting.rounds < 2) return;
  const CorrectedMean corrected(evidence, stage.trial.test_ratio());
  if (std::isnan(corrected.error + result.estimate)) return;
  result.se = corrected.error;
  const Limits limits = t_limits(result.estimate, corrected.error, corrected.df);
  result.intervals.push_back(corrected_interval(
      bounded_limits(limits, metric.lowest, metric.highest), job_.settings.confidence));
}

void Validator::add_nested_intervals(const Predictor& predictor, const Stage& stage,
                                     std::span<Result> results) const {
  const Key key = job_.key_of(0).child(Branch::nested);
  const auto folds = [&](size_t index) {
    return stage.splitting.round(index, splittings_.units, grouping(), response_, key);
  };
  const auto estimates = nested_estimates(predictor, response_, grouping(), metrics_,
                                          validation_resamples(job_.options), folds, job_.workers);
  for (size_t m = 0; m < metrics_.size(); ++m) {
    const Metric& metric = *metrics_[m];
    const auto limits = [&](double p) {
      const double term = estimates[m].centre + normal_quantile(p) * estimates[m].error;
      return Limit{from_mean_term(metric, term)};
    };
    results[m].intervals.push_back(interval_of(
        "nested", "nested-cv", "for this data's own fitted model, on new rows",
        bounded_limits(limits, metric.lowest, metric.highest), job_.settings.confidence));
  }
}

// Folds that are stratified by the response are drawn again for each shuffle.
void Validator::add_permutation_tests(const Candidate& candidate, const Stage& stage,
                                      std::span<Result> results) const {
  const size_t count = *job_.options.permutations;
  std::vector shuffled_scores(metrics_.size(), Vector(count, kNaN));
  for_each_round(count, job_.workers, [&](size_t index, const Workers& own) {
    const Response shuffled = shuffled_response(response_, splittings_.units, grouping(),
                                                Generator(job_.key_of(0), Purpose::labels, index));
    const ValidationRun trial = response_.classes > 0
                                    ? ValidationRun(stage.splitting, splittings_.units, grouping(),
                                                    shuffled, metrics_, job_.key_of(0))
                                    : ValidationRun(stage.trial, shuffled);
    try {
      const auto scores = trial.run(candidate.predictor(shuffled), false, own).scores;
      for (size_t m = 0; m < scores.size(); ++m) shuffled_scores[m][index] = scores[m].pooled;
    } catch (const NoFit&) {
      return;  // The test is then among the shuffles that, like the data, have a fit.
    }
  });
  for (size_t m = 0; m < metrics_.size(); ++m) {
    const double score = results[m].estimate;
    if (std::isnan(score)) continue;
    Tails tails;
    tails.add({score, score, 1e-9 * std::abs(score)}, shuffled_scores[m]);
    const PValues p = PValues::sampled(tails);
    const Alternative better = metrics_[m]->is_loss ? Alternative::less : Alternative::greater;
    const Distribution null(shuffled_scores[m]);
    results[m].test = {.method = "permutation",
                       .statistic_name = results[m].name,
                       .statistic = score,
                       .null = null.quantile(0.5),
                       .alternative = metrics_[m]->is_loss ? "less" : "greater",
                       .p = p.p(better, false),
                       .p_less = p.less,
                       .p_greater = p.greater,
                       .p_error = p.error(better, false),
                       .resamples = null.size(),
                       .null_distribution = histogram_of(null)};
  }
}

// Each model against the first, on the differences of their scores in each fold.
void Validator::add_comparisons(std::span<const Stage> stages,
                                std::span<const Candidate> candidates) {
  std::vector<Result>& results = job_.record.results;
  const size_t each = stages.size() * metrics_.size();
  for (size_t index = each; index < each * candidates.size(); ++index) {
    const Stage& stage = stages[index % each / metrics_.size()];
    const Result& other = results[index];
    Validation paired = *other.validation;
    const Validation& first = *results[index % each].validation;
    std::ranges::transform(evidence_[index], evidence_[index % each], paired.folds.begin(),
                           std::minus());
    const CorrectedMean difference(paired.folds, stage.trial.test_ratio());
    const bool has_single_rows = stage.trial.rounds()[0].held.size() == stage.splitting.folds;
    if (stage.splitting.is_bootstrap() || std::isnan(difference.error) ||
        (has_single_rows && metrics_[index % metrics_.size()]->form != Metric::Form::mean)) {
      job_.note(
          {fmt::format("Models are not tested against each other on {} by {}, which has no "
                       "folds with a score of their own.",
                       other.name, paired.scheme)});
      continue;
    }
    paired.against = label_of(candidates[0], candidates);
    paired.training -= first.training;
    paired.baseline = kNaN;
    const Limits limits = t_limits(difference.mean, difference.error, difference.df);
    Result result{.name = other.name,
                  .formula = other.formula,
                  .n = other.n,
                  .design = other.design,
                  .estimate = difference.mean,
                  .se = difference.error,
                  .intervals = {corrected_interval(limits, job_.settings.confidence)},
                  .test = corrected_test(difference),
                  .effect = "difference"};
    if (job_.settings.keeps_replicates) result.replicates = paired.folds;
    result.validation = std::move(paired);
    results.push_back(std::move(result));
  }
}

}  // namespace restrap
