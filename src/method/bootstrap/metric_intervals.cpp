#include "method/bootstrap/metric_intervals.hpp"

#include <algorithm>
#include <cmath>

#include "base/random/probability.hpp"
#include "base/simd/reductions.hpp"
#include "inference/exact_limits.hpp"
#include "method/bootstrap/rank_intervals.hpp"

namespace restrap {
namespace {

// Newcombe's (2006) score interval: the values of the AUC from which the estimate is z of Hanley
// and McNeil's standard errors away.
Limits auc_score_limits(double estimate, double positives, double negatives, double error) {
  const auto variance = [=, others = (positives + negatives) / 2 - 1](double auc) {
    const double shape = 1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc));
    return auc * (1 - auc) * shape / (positives * negatives);
  };
  // The jackknife overstates the variance by up to that of one pair, over the number of pairs.
  const double shown = square(error) - estimate * (1 - estimate) / (positives * negatives);
  const double widening = shown > variance(estimate) ? std::sqrt(shown / variance(estimate)) : 1;
  return [=](double p) {
    const double z = widening * normal_quantile(p);
    double inside = estimate;
    double outside = z < 0 ? 0 : 1;
    for (int step = 0; step < 60; ++step) {
      const double auc = (inside + outside) / 2;
      (square(auc - estimate) <= z * z * variance(auc) ? inside : outside) = auc;
    }
    return Limit{inside};
  };
}

}  // namespace

// Given the rows in the denominator, the numerator is binomial. F1 rises with such a share: the
// true positives among all rows that are not true negatives.
Limits share_limits(Metric::Form form, const Part& part, const Confidence& confidence) {
  Design trials = part.design();
  const Values& is_trial = part.variable(1).values();
  std::vector<double> counts;
  if (!trials.counts.empty()) {
    std::ranges::transform(is_trial, trials.counts, std::back_inserter(counts), std::multiplies());
  }
  trials.counts = counts.empty() ? is_trial : Values(std::move(counts));
  Graph unused;
  const Part successes({{part.variable(0).values()}, std::move(trials)}, unused);
  Limits share = clopper_pearson_limits(proportion_of(successes, confidence));
  if (form == Metric::Form::share) return share;
  return [share](double p) { return Limit{2 - 2 / (1 + share(p).value)}; };
}

ScoredClasses::ScoredClasses(const Part& part, double estimate, bool is_auc)
    : estimate_(estimate), is_auc_(is_auc) {
  const Draw observed(part.design());
  const double positive_rows = dot(part.variable(0).values(), observed.weights);
  const double units =
      part.design().degrees_of_freedom() + static_cast<double>(part.design().strata.size());
  positives_ = std::min(positive_rows, units);
  negatives_ = std::min(observed.size - positive_rows, units);
}

double ScoredClasses::mistakes() const {
  return (is_auc_ ? std::min(positives_, negatives_) : positives_) *
         std::min(estimate_, 1 - estimate_);
}

Limits ScoredClasses::limits(double error) const {
  return is_auc_ ? auc_score_limits(estimate_, positives_, negatives_, error)
                 : clopper_pearson_limits({estimate_, positives_});
}

}  // namespace restrap
