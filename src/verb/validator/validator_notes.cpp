// What a cross-validation says of its results.
#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/validator/validator.hpp"

namespace restrap {
namespace {

void warn_of_scores(const Result& result, Warnings& warnings) {
  const std::string subject = result.name + (result.group ? " of " + printable(*result.group) : "");
  const auto warn = [&](const char* code, const std::string& message) {
    warnings.push_back({code, subject + ": " + message});
  };
  if (std::isnan(result.estimate)) {
    warn("undefined", "there is no value, as the response or the predictions never vary.");
  } else if (result.undefined > 0 && !result.intervals.empty() && result.name != "r2") {
    warn("undefined", fmt::format("{} had no value and were left out of the interval, which is "
                                  "then doubtful. Use fewer folds.",
                                  counted(static_cast<double>(result.undefined), "fold")));
  }
  if (std::ranges::any_of(result.intervals, [](const Interval& i) { return i.low == i.high; })) {
    warn("degenerate",
         "every fold gave the same score, so the folds show no uncertainty. That "
         "reflects a small or easy sample, not certainty.");
  }
  const auto& test = result.test;
  if (test && test->method == "permutation" &&
      test->p * static_cast<double>(test->resamples + 1) < 1.5) {
    warn("resolution", fmt::format("no shuffle did as well, so p is the smallest that {} allow. "
                                   "Raise ⟦permutations⟧ to see how small it is.",
                                   counted(static_cast<double>(test->resamples), "shuffle")));
  }
}

}  // namespace

std::string label_of(const Candidate& candidate, std::span<const Candidate> all) {
  const auto differs = [&](std::string Candidate::*field) {
    return std::ranges::any_of(all,
                               [&](const Candidate& c) { return c.*field != candidate.*field; });
  };
  if (!differs(&Candidate::formula)) return candidate.model;
  return candidate.formula + (differs(&Candidate::model) ? ", " + candidate.model : "");
}

void Validator::label_results(std::span<const Candidate> candidates, bool names_schemes) {
  for (Result& result : job_.record.results) {
    const auto is_its = [&](const Candidate& candidate) {
      return candidate.formula == result.formula && candidate.model == result.validation->model;
    };
    std::vector<std::string> parts;
    if (candidates.size() > 1) {
      parts.push_back(label_of(*std::ranges::find_if(candidates, is_its), candidates));
    }
    if (!result.effect.empty()) parts.back() += " minus " + result.validation->against;
    if (names_schemes) parts.push_back(result.validation->scheme);
    if (!parts.empty()) result.group = parts.size() > 1 ? parts[0] + ", " + parts[1] : parts[0];
  }
}

void Validator::explain(std::span<const Stage> stages, std::span<const Candidate> candidates,
                        std::string_view pipeline) {
  Record& record = job_.record;
  const Options& options = job_.options;
  bool is_random = options.permutations || std::ranges::any_of(candidates, &Candidate::is_random);
  record.resamples = options.nested ? validation_resamples(options) : 0;
  for (const Stage& stage : stages) {
    if (stage.splitting.is_bootstrap()) record.resamples = stage.splitting.rounds;
    const auto& pairs = stage.trial.pairs();
    is_random = is_random || stage.splitting.is_random() || (pairs && pairs->is_sampled);
    if (!pairs) continue;
    job_.note(
        {fmt::format("Some {} folds hold only one class, which would bias a pooled AUC. It is the "
                     "leave-pair-out estimate instead, from {} {}.",
                     splittings_.name_of(stage.splitting), pairs->is_sampled ? "a random" : "all",
                     counted(static_cast<double>(pairs->round.folds.size()), "pair"))});
  }
  if (!is_random) job_.forget_seed();
  for (const Result& result : record.results) warn_of_scores(result, record.warnings);
  if (splittings_.unit_noun == "cluster" && splittings_.units.size() < 20) {
    record.warnings.push_back(
        {"few-clusters", fmt::format("there are only {} clusters, and precision depends on the "
                                     "clusters more than on the rows. Treat the scores as rough.",
                                     splittings_.units.size())});
  }
  record.methods =
      fmt::format("Predictions of {} ({}) were assessed by {}{} (restrap {}{}).",
                  printable(data_.response_name()), splittings_.design,
                  splittings_.describe(response_.classes > 0), pipeline, record.version,
                  is_random ? fmt::format(", seed {}", *record.seed) : "");
}

}  // namespace restrap
