#include "verb/validator.hpp"

#include <algorithm>
#include <cmath>

#include "inference/p_values.hpp"
#include "kernel/reductions.hpp"
#include "model/pipeline.hpp"
#include "procedure/nested_folds.hpp"
#include "procedure/scores.hpp"
#include "random/probability.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "verb/testing.hpp"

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
      "approximate: folds share training rows, and no unbiased standard error exists", limits,
      confidence);
}

Test corrected_test(const CorrectedMean& difference) {
  const double t = studentize(difference.mean, difference.error);
  const auto p = [&](Alternative side) { return student_p(t, difference.df, side); };
  return {.method = "corrected-t",
          .statistic_name = "corrected t",
          .statistic = t,
          .null = 0,
          .p = p(Alternative::two_sided),
          .p_less = p(Alternative::less),
          .p_greater = p(Alternative::greater)};
}

std::string label_of(const Candidate& candidate, std::span<const Candidate> all) {
  const auto differs = [&](std::string Candidate::*field) {
    return std::ranges::any_of(all,
                               [&](const Candidate& c) { return c.*field != candidate.*field; });
  };
  if (!differs(&Candidate::formula)) return candidate.model;
  return candidate.formula + (differs(&Candidate::model) ? ", " + candidate.model : "");
}

}  // namespace

Validator::Validator(const ModelData& data, bool has_classes, Job& job)
    : data_(data),
      job_(job),
      splittings_(data, job.options),
      response_(data.response(data.rows(), has_classes ? &held_out_.classes : nullptr)) {
  held_out_.response = data.response_name();
  held_out_.samples = data.sample_names();
  held_out_.truth.assign(data.table().rows(), kNaN);
  for (size_t i = 0; i < data.rows().size(); ++i)
    held_out_.truth[data.rows()[i]] = response_.values[i];
}

Record Validator::run(std::span<const Candidate> candidates, std::string_view pipeline) {
  choose_metrics(candidates);
  check_requests(candidates.size());
  const std::vector<Stage> stages = set_stages(candidates.size());
  const Round whole = training_round(response_.values.size());
  for (const Candidate& candidate : candidates) {
    const Predictor predictor = candidate.predictor(response_);
    const size_t first = job_.record.results.size();
    for (const Stage& stage : stages) {
      std::ranges::move(judge(candidate, predictor, stage),
                        std::back_inserter(job_.record.results));
    }
    const Predictions fitted = predict_round(predictor, response_, whole, job_.workers);
    for (size_t m = 0; m < metrics_.size(); ++m) {
      const double training = score_round(*metrics_[m], response_, whole, fitted, false).pooled;
      for (size_t at = first + m; at < job_.record.results.size(); at += metrics_.size()) {
        job_.record.results[at].validation->training = training;
      }
    }
  }
  add_comparisons(stages, candidates);
  explain(stages, candidates, pipeline);
  job_.record.held_out = std::move(held_out_);
  return job_.finish();
}

std::vector<Validator::Stage> Validator::set_stages(size_t candidates) {
  const Options& options = job_.options;
  std::vector<Stage> stages;
  for (const Splitting& splitting : splittings_.all) {
    Trial trial(splitting, splittings_.units, grouping(), response_, metrics_, job_.key_of(0));
    const size_t nested_fits =
        options.nested ? validation_resamples(options) * splitting.folds * (splitting.folds + 1) / 2
                       : 0;
    job_.progress.expect(static_cast<double>(
        candidates * (trial.fits() * (1 + options.permutations.value_or(0)) + nested_fits + 1)));
    Progress unreported({}, options.stop);
    auto baselines =
        trial.run(featureless_predictor(response_), false, Workers(1, unreported)).scores;
    stages.push_back({splitting, std::move(trial), std::move(baselines), held_out_.passes.size()});
    for (const Round& round : stages.back().trial.rounds()) {
      HeldOut::Pass pass{splittings_.name_of(splitting),
                         held_out_.passes.size() - stages.back().first_pass + 1, round.held,
                         round.held};
      for (uint32_t fold = 0; fold < round.folds.size(); ++fold) {
        std::ranges::fill(round.folds[fold].of(std::span(pass.folds)), fold + 1);
      }
      for (uint32_t& row : pass.rows) row = data_.rows()[row];
      held_out_.passes.push_back(std::move(pass));
    }
  }
  return stages;
}

std::vector<Result> Validator::judge(const Candidate& candidate, const Predictor& predictor,
                                     const Stage& stage) {
  Trial::Outcome outcome = stage.trial.run(predictor, true, job_.workers);
  for (size_t index = 0; index < outcome.predictions.size(); ++index) {
    auto& [values, scores] = outcome.predictions[index];
    if (candidate.predicts == Learner::Predicts::classes) scores.clear();
    held_out_.runs.push_back({stage.first_pass + index, candidate.formula, candidate.model,
                              std::move(values), std::move(scores)});
  }
  std::vector<Result> results;
  for (size_t m = 0; m < metrics_.size(); ++m) {
    const Metric& metric = *metrics_[m];
    MetricScores& scores = outcome.scores[m];
    Result result{.name = std::string(metric.name),
                  .formula = candidate.formula,
                  .n = response_.values.size(),
                  .design = splittings_.design,
                  .estimate = scores.pooled};
    result.undefined = std::ranges::count_if(scores.folds, [](double x) { return std::isnan(x); });
    if (job_.options.keep_replicates) result.replicates = scores.folds;
    // A constant ranks nothing, whatever pooling the folds' constants would suggest.
    const double chance =
        metric.name == "auc" ? 0.5 : total(response_.values) / static_cast<double>(result.n);
    result.validation = {
        .model = candidate.model,
        .scheme = splittings_.name_of(stage.splitting),
        .fold_count = stage.splitting.folds,
        .repeats = stage.splitting.rounds,
        .folds = std::move(scores.folds),
        .baseline = metric.form == Metric::Form::ranks ? chance : stage.baselines[m].pooled};
    add_corrected_interval(metric, stage, result);
    results.push_back(std::move(result));
  }
  if (job_.options.nested) add_nested_intervals(predictor, stage, results);
  if (job_.options.permutations) add_permutation_tests(candidate, stage, results);
  return results;
}

void Validator::add_corrected_interval(const Metric& metric, const Stage& stage,
                                       Result& result) const {
  if (stage.splitting.kind != Splitting::Kind::shuffled || stage.splitting.rounds < 2) return;
  const CorrectedMean corrected(result.validation->folds, stage.trial.test_ratio());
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

// Folds are drawn again for each shuffle, since they are stratified by the response.
void Validator::add_permutation_tests(const Candidate& candidate, const Stage& stage,
                                      std::span<Result> results) const {
  const size_t count = *job_.options.permutations;
  std::vector shuffled_scores(metrics_.size(), Vector(count, kNaN));
  for_each_round(count, job_.workers, [&](size_t index, const Workers& own) {
    const Response shuffled = shuffled_response(response_, splittings_.units, grouping(),
                                                Generator(job_.key_of(0), Purpose::labels, index));
    const Trial trial(stage.splitting, splittings_.units, grouping(), shuffled, metrics_,
                      job_.key_of(0));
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
    std::ranges::transform(paired.folds, first.folds, paired.folds.begin(), std::minus());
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
    if (job_.options.keep_replicates) result.replicates = paired.folds;
    result.validation = std::move(paired);
    results.push_back(std::move(result));
  }
  for (size_t index = 0; index < results.size(); ++index) {
    Result& result = results[index];
    const auto is_its = [&](const Candidate& candidate) {
      return candidate.formula == result.formula && candidate.model == result.validation->model;
    };
    std::vector<std::string> parts;
    if (candidates.size() > 1) {
      parts.push_back(label_of(*std::ranges::find_if(candidates, is_its), candidates));
    }
    if (!result.effect.empty()) parts.back() += " minus " + result.validation->against;
    if (stages.size() > 1) parts.push_back(result.validation->scheme);
    if (!parts.empty()) result.group = parts.size() > 1 ? parts[0] + ", " + parts[1] : parts[0];
  }
}

}  // namespace restrap
