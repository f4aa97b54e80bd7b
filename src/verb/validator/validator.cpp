#include "verb/validator/validator.hpp"

#include <algorithm>
#include <cmath>

namespace restrap {
namespace {

HeldOut::Pass pass_of(const Round& round, std::string scheme, size_t repeat,
                      std::span<const Row> rows_of_data) {
  HeldOut::Pass pass{std::move(scheme), repeat, round.held,
                     std::vector<uint32_t>(round.held.size())};
  for (uint32_t fold = 0; fold < round.folds.size(); ++fold) {
    std::ranges::fill(round.folds[fold].of(std::span(pass.folds)), fold + 1);
  }
  for (uint32_t& row : pass.rows) row = rows_of_data[row];
  return pass;
}

}  // namespace

Validator::Validator(const ModelData& data, bool has_classes, Job& job,
                     std::span<const Split> given)
    : data_(data),
      job_(job),
      splittings_(data, job.options, given),
      response_(data.response(data.rows(), has_classes ? &held_out_.classes : nullptr)) {
  held_out_.response = data.response_name();
  held_out_.samples = data.sample_names();
  held_out_.truth.assign(data.table().rows(), kNaN);
  for (size_t i = 0; i < data.rows().size(); ++i) {
    held_out_.truth[data.rows()[i]] = response_.values[i];
  }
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
      std::ranges::move(judge(candidate, predictor, stage, candidates.size() > 1),
                        std::back_inserter(job_.record.results));
    }
    const Predictions fitted = predict_round(predictor, response_, whole, job_.workers);
    const auto training = score_round(metrics_, response_, whole, fitted, false);
    for (size_t at = first; at < job_.record.results.size(); ++at) {
      job_.record.results[at].validation->training = training[at % metrics_.size()].pooled;
    }
  }
  add_comparisons(stages, candidates);
  label_results(candidates, stages.size() > 1);
  explain(stages, candidates, pipeline);
  job_.record.held_out = std::move(held_out_);
  return job_.finish();
}

std::vector<Validator::Stage> Validator::set_stages(size_t candidates) {
  const Options& options = job_.options;
  std::vector<Stage> stages;
  for (const Splitting& splitting : splittings_.all) {
    ValidationRun trial(splitting, splittings_.units, grouping(), response_, metrics_,
                        job_.key_of(0));
    const size_t nested_fits =
        options.nested ? validation_resamples(options) * splitting.folds * (splitting.folds + 1) / 2
                       : 0;
    job_.progress.expect(static_cast<double>(
        candidates * (trial.fits() * (1 + options.permutations.value_or(0)) + nested_fits + 1)));
    Progress unreported({}, options.stop);
    Vector baselines = trial.baselines(Workers(1, unreported));
    stages.push_back({splitting, std::move(trial), std::move(baselines), held_out_.passes.size()});
    for (const Round& round : stages.back().trial.rounds()) {
      const size_t repeat = held_out_.passes.size() - stages.back().first_pass + 1;
      held_out_.passes.push_back(
          pass_of(round, splittings_.name_of(splitting), repeat, data_.rows()));
    }
  }
  return stages;
}

std::vector<Result> Validator::judge(const Candidate& candidate, const Predictor& predictor,
                                     const Stage& stage, bool is_compared) {
  ValidationRun::Outcome outcome = stage.trial.run(predictor, true, job_.workers);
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
    if (job_.settings.keeps_replicates) result.replicates = scores.folds;
    add_corrected_interval(metric, stage, scores.evidence(), result);
    if (is_compared) evidence_.push_back(scores.evidence());
    result.validation = {.model = candidate.model,
                         .scheme = splittings_.name_of(stage.splitting),
                         .fold_count = stage.splitting.folds,
                         .repeats = stage.splitting.rounds,
                         .folds = std::move(scores.folds),
                         .baseline = stage.baselines[m]};
    results.push_back(std::move(result));
  }
  if (job_.options.nested) add_nested_intervals(predictor, stage, results);
  if (job_.options.permutations) add_permutation_tests(candidate, stage, results);
  return results;
}

}  // namespace restrap
