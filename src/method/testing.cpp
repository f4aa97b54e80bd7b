#include "method/testing.hpp"

#include <cmath>

#include "base/support/text.hpp"
#include "engine/routes/observed.hpp"
#include "inference/inverted_limits.hpp"
#include "method/bootstrap/bootstrap_test.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using Way = IntervalPlan::Recipe;
using By = TestPlan::Recipe;

double scale_for_search(double estimate, double error) {
  return error > 0 ? error : (estimate != 0 ? std::abs(estimate) : 1);
}

}  // namespace

Testing::Testing(const Inquiry& inquiry, Estimation& estimation, double null)
    : inquiry_(inquiry),
      question_(inquiry.question),
      comparison_(question_.comparison),
      estimation_(estimation),
      null_(null),
      plan_(choose_test(estimation.facts())),
      run_{inquiry.key.child(Branch::test), inquiry.settings.resamples, inquiry.wishes.exactness,
           inquiry.workers} {
  if (!plan_.refusal.empty())
    fail("{}: {}", printable(question_.definition.formula()), plan_.refusal);
  estimation.set_test_limits([this] { return limits_for_auto(); });
  if (!inquiry.wishes.asks_for_inversion || !question_.definition.traits().is_location()) return;
  const bool can_shift = question_.effect == Effect::difference ||
                         (question_.effect == Effect::ratio && question_.estimate > 0);
  if (plan_.recipe == By::bootstrap) {
    Bootstrap& bootstrap = estimation.leading();
    estimation.set_inversion(plan_.stat == TestStat::studentized
                                 ? studentized_method(bootstrap, kPlainScale)
                                 : basic_limits(bootstrap.distribution(), bootstrap.estimate()));
  } else if (can_shift && (plan_.recipe == By::signs || may_be_permuted(estimation.facts()))) {
    estimation.set_inversion(searched_limits());
  }
}

const TestOutcome& Testing::outcome() {
  if (!outcome_) outcome_ = run();
  return *outcome_;
}

bool Testing::agrees_with_interval() const {
  if (inquiry_.settings.intervals.empty()) return false;
  if (inquiry_.wishes.names_interval) return false;
  return is_one_inference(choose_interval(estimation_.facts()), plan_);
}

TestOutcome Testing::run() {
  Progress& progress = inquiry_.workers.progress();
  switch (plan_.recipe) {
    case By::interval:
      return by_interval();
    case By::bootstrap:
      return by_bootstrap();
    case By::pairings:
      return run_permutation(
          pairing_permutation(hypothesis(plan_.stat, 0), comparison_.arms[0].sample, progress),
          run_);
    case By::two_by_two:
      if (auto exact = two_proportions_test(hypothesis(plan_.stat, 0), comparison_.arms, run_))
        return *std::move(exact);
      [[fallthrough]];
    default:
      return by_permutation();
  }
}

TestOutcome Testing::by_interval() {
  const auto& names = inquiry_.settings.intervals;
  const bool is_auto =
      names.empty() || names[0] == "inversion" || estimation_.diagnosis().pattern.is_series;
  return interval_test(estimation_.interval(is_auto ? "auto" : names[0]), question_.estimate, null_,
                       run_.resamples);
}

TestOutcome Testing::by_bootstrap() {
  const bool is_series = estimation_.diagnosis().pattern.is_series;
  TestOutcome outcome = bootstrap_test(is_series ? estimation_.for_auto() : estimation_.leading(),
                                       null_, plan_.stat == TestStat::studentized);
  if (plan_.sides == Sides::equal_tails && inquiry_.settings.confidence.tails() == 2)
    outcome.rule = TestOutcome::Rule::doubled;
  return outcome;
}

// Random arrangements of means are drawn once, for p and for the interval.
TestOutcome Testing::by_permutation() {
  const bool is_shifted =
      !inquiry_.wishes.null_is_no_effect || comparison_.grouping == GroupLayout::one;
  const Permutation test = permutation(hypothesis(plan_.stat, is_shifted ? null_ : 0));
  const Traits& traits = question_.definition.traits();
  if (traits.is_mean() && plan_.stat == TestStat::studentized && auto_is(Way::inverted_test) &&
      !is_run_exactly(test, run_) && shifted_means().is_whole_sample()) {
    TestOutcome outcome = shifted_means().outcome(null_);
    outcome.method = test.permutations.flips ? "signs" : "permutation";
    outcome.statistic_name = test.statistic_name;
    return outcome;
  }
  TestRun run = run_;
  if (auto_is(Way::permutation_t)) run.kept = std::max(run.kept, run.resamples);
  TestOutcome outcome = turned(run_permutation(test, run));
  // Such arrangements do not centre on 0, so the size of the statistic says nothing.
  const DesignFacts& structure = estimation_.facts().design;
  if ((structure.is_reweighted && !traits.is_location()) ||
      (traits.depends_on_size() && structure.fewest_units != structure.most_units)) {
    outcome.rule = TestOutcome::Rule::doubled;
  }
  return outcome;
}

Hypothesis Testing::hypothesis(TestStat stat, double shift) const {
  return {question_.definition, question_.effect, stat, shift};
}

Permutation Testing::permutation(const Hypothesis& of) const {
  Progress& progress = inquiry_.workers.progress();
  if (comparison_.grouping == GroupLayout::one)
    return sign_permutation(of, comparison_.arms[0].sample, progress);
  return comparison_.grouping == GroupLayout::paired
             ? paired_permutation(of, *comparison_.shared, progress)
             : two_group_permutation(of, Pool(comparison_.arms), progress);
}

TestOutcome Testing::turned(TestOutcome outcome) const {
  if (question_.effect == Effect::ratio && question_.reference_sign < 0) outcome.turn();
  return outcome;
}

bool Testing::auto_is(IntervalPlan::Recipe recipe) const {
  return comparison_.grouping != GroupLayout::one && inquiry_.settings.asks_for("auto") &&
         choose_interval(estimation_.facts()).recipe == recipe;
}

const ShiftedMeans& Testing::shifted_means() {
  if (shifted_means_) return *shifted_means_;
  const bool is_of_g = question_.effect == Effect::hedges_g;
  const Estimate contrast = observe(
      is_of_g ? *comparison_.plan(question_.definition, Effect::difference) : *question_.plan, true,
      inquiry_.workers.progress());
  contrast_ = contrast.value;
  contrast_error_ = contrast.error;
  const ShiftedMeans::Subject subject{question_.effect == Effect::ratio, contrast_,
                                      question_.reference_sign};
  return comparison_.shared ? shifted_means_.emplace(subject, *comparison_.shared, run_)
                            : shifted_means_.emplace(subject, Pool(comparison_.arms), run_);
}

Limits Testing::limits_for_auto() {
  const IntervalPlan plan = choose_interval(estimation_.facts());
  if (plan.recipe == Way::permutation_t) {
    const bool uses_logs = question_.effect == Effect::ratio && question_.estimate > 0;
    Limits limits = pivot_limits(outcome().null_sample, question_.estimate,
                                 estimation_.for_auto().analytic_error(),
                                 uses_logs ? kLogScale : kPlainScale, plan.sides);
    const bool is_whole = outcome().exact && outcome().arrangements->value <=
                                                 static_cast<double>(outcome().null_sample.size());
    if (!is_whole) return limits;
    return [limits](double p) { return Limit{limits(p).value}; };
  }
  const ShiftedMeans& means = shifted_means();
  return inverted_limits([&means](double null) { return means.outcome(null).p; }, contrast_,
                         scale_for_search(contrast_, contrast_error_), plan.sides);
}

// The interval named inversion runs the test itself for each value. A ratio is sought by its log.
Limits Testing::searched_limits() const {
  TestRun run = run_;
  run.seconds /= 30;  // the search runs the test many times
  run.kept = 0;
  const auto shifted = [this, run](double shift) {
    return turned(run_permutation(permutation(hypothesis(plan_.stat, shift)), run)).p;
  };
  const bool is_ratio = question_.effect == Effect::ratio;
  const double estimate = question_.estimate;
  const double centre = is_ratio ? std::log(estimate) : estimate;
  const double error = estimation_.leading().analytic_error() / (is_ratio ? estimate : 1);
  Limits limits = inverted_limits(shifted, centre, scale_for_search(centre, error));
  if (!is_ratio) return limits;
  return [limits](double p) {
    const Limit limit = limits(p);
    const double end = std::exp(limit.value);
    return Limit{end, end * limit.error, limit.support};
  };
}

}  // namespace restrap
