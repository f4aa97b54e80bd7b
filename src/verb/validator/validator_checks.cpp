// Which metrics a cross-validation takes, and what it refuses.
#include <algorithm>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/validator/validator.hpp"

namespace restrap {
namespace {

using Predicts = Learner::Predicts;

bool has_splitting(const Splittings& splittings, Splitting::Kind kind) {
  return std::ranges::find(splittings.all, kind, &Splitting::kind) != splittings.all.end();
}

}  // namespace

const Metric& metric_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Metric& metric : metrics()) names.emplace_back(metric.name);
  return metrics()[choice_of("metric", name, names)];
}

// The second default is left out where it would not apply, or would take a fit for every pair.
void Validator::choose_metrics(std::span<const Candidate> candidates) {
  std::vector<std::string> names = job_.options.metric;
  if (names.empty()) {
    names = {response_.classes > 0 ? "accuracy" : "mse"};
    const auto can_rank = [](const Candidate& each) { return each.predicts >= Predicts::scores; };
    const auto is_one_sided = [&](const Splitting& splitting) {
      return has_one_sided_fold(
          splitting.round(0, splittings_.units, grouping(), response_, job_.key_of(0)), response_);
    };
    const bool needs_means =
        job_.options.nested || has_splitting(splittings_, Splitting::Kind::blended);
    if (!needs_means && response_.classes == 0) names.emplace_back("r2");
    if (!needs_means && response_.classes == 2 && std::ranges::all_of(candidates, can_rank) &&
        std::ranges::none_of(splittings_.all, is_one_sided)) {
      names.emplace_back("auc");
    }
  }
  for (const std::string& name : names) {
    const Metric& metric = metric_named(name);
    check_metric(metric, candidates);
    if (std::ranges::find(metrics_, &metric) == metrics_.end()) metrics_.push_back(&metric);
  }
}

void Validator::check_metric(const Metric& metric, std::span<const Candidate> candidates) const {
  using Takes = Metric::Takes;
  const std::string response = in_quotes(data_.response_name());
  if (response_.classes == 0 && metric.takes != Takes::numbers) {
    fail("{} needs classes, but the model predicts {} as a number. Use mse, rmse, mae or r2.",
         metric.name, response);
  }
  if (response_.classes > 2 && metric.takes != Takes::classes) {
    fail(
        "{} does not apply to the {} classes of {}. Use accuracy or error, or set one class "
        "against the rest with ⟦positive⟧.",
        metric.name, response_.classes, response);
  }
  const bool needs_chances = response_.classes > 0 && (metric.takes == Takes::probabilities ||
                                                       metric.takes == Takes::numbers);
  for (const Candidate& candidate : candidates) {
    if ((needs_chances && candidate.predicts < Predicts::probabilities) ||
        (metric.takes == Takes::scores && candidate.predicts < Predicts::scores)) {
      fail("{} needs {}, which {} does not give.", metric.name,
           needs_chances ? "probabilities" : "scores", printable(candidate.model));
    }
  }
  const bool is_blended = has_splitting(splittings_, Splitting::Kind::blended);
  if ((job_.options.nested || is_blended) && !is_of_row_terms(metric)) {
    fail(
        "{} needs a metric that is a mean over rows, and {} is not. Use mse, rmse, mae, accuracy, "
        "error, brier or log_loss.",
        is_blended ? ".632+" : "⟦nested⟧", metric.name);
  }
  if (metric.name != "average_precision") return;
  for (const Splitting& splitting : splittings_.all) {
    const Round round =
        splitting.round(0, splittings_.units, grouping(), response_, job_.key_of(0));
    if (round.training != Round::Training::rest || !has_one_sided_fold(round, response_)) continue;
    fail(
        "average_precision is biased unless each fold has both classes, and {} has folds with "
        "one. Use fewer shuffled folds, or auc.",
        splittings_.name_of(splitting));
  }
}

void Validator::check_requests(size_t candidates) const {
  constexpr uint64_t kMostPermutations = 1'000'000;
  const Options& options = job_.options;
  if (options.permutations &&
      (*options.permutations < 1 || *options.permutations > kMostPermutations)) {
    fail("⟦permutations⟧ is {}, but it must be from 1 to {}.", *options.permutations,
         with_commas(kMostPermutations));
  }
  if (options.permutations && grouping().is_time) {
    fail("⟦permutations⟧ does not apply with ⟦time⟧: shuffling would break up the series.");
  }
  for (const Splitting& splitting : splittings_.all) {
    if (!options.nested || (splitting.kind == Splitting::Kind::shuffled && splitting.folds >= 3 &&
                            2 * splitting.folds <= splittings_.units.size())) {
      continue;
    }
    fail("⟦nested⟧ needs 3 or more shuffled folds of at least 2 {}s each, which {} of {} is not.",
         splittings_.unit_noun, splittings_.name_of(splitting), splittings_.design);
  }
  if (options.level && !options.nested && options.repeats.value_or(1) < 2 && candidates < 2) {
    fail("⟦level⟧ applies to cv only where there is an interval. Add ⟦repeats=10⟧, or ⟦nested⟧.");
  }
}

}  // namespace restrap
