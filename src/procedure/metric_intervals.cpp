#include "procedure/metric_intervals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "inference/exact_limits.hpp"
#include "kernel/reductions.hpp"
#include "procedure/methods.hpp"
#include "procedure/rank_intervals.hpp"
#include "random/probability.hpp"
#include "statistic/ranked_leaf.hpp"

namespace restrap {
namespace {

// Given the rows in the denominator, the numerator is binomial. F1 rises with such a share: the
// true positives among all rows that are not true negatives.
std::optional<Choice> choose_for_share(Metric::Form form, const Part& part,
                                       const Confidence& confidence) {
  Design trials = part.design();
  if (trials.blocks) return std::nullopt;
  const Values& is_trial = part.variable(1).values();
  std::vector<double> counts;
  if (!trials.counts.empty()) {
    std::ranges::transform(is_trial, trials.counts, std::back_inserter(counts), std::multiplies());
  }
  trials.counts = counts.empty() ? is_trial : Values(std::move(counts));
  Graph unused;
  const Part successes({{part.variable(0).values()}, std::move(trials)}, unused);
  const auto proportion = proportion_of(successes, 0, confidence);
  if (!proportion) return std::nullopt;
  const Limits share = clopper_pearson_limits(*proportion);
  if (form == Metric::Form::share) {
    return Choice{"clopper-pearson", "this is a share of rows, so the binomial interval holds",
                  share};
  }
  return Choice{"clopper-pearson", "F1 rises with a share of rows, whose interval is binomial",
                [share](double p) { return Limit{2 - 2 / (1 + share(p).value)}; }};
}

// Newcombe's (2006) score interval: the values of the AUC from which the estimate is z of Hanley
// and McNeil's standard errors away.
Limits auc_score_limits(double estimate, double positives, double negatives) {
  const double others = (positives + negatives) / 2 - 1;
  return [=](double p) {
    const double z = normal_quantile(p);
    double inside = estimate;
    double outside = z < 0 ? 0 : 1;
    for (int step = 0; step < 60; ++step) {
      const double auc = (inside + outside) / 2;
      const double shape = 1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc));
      const double variance = auc * (1 - auc) * shape / (positives * negatives);
      (square(auc - estimate) <= z * z * variance ? inside : outside) = auc;
    }
    return Limit{inside};
  };
}

// Resamples cannot show mistakes that the sample happens to lack, so where the smaller class holds
// few of them an interval that needs no resampling widens the bootstrap's.
Choice choose_for_one_ranking(Bootstrap& bootstrap) {
  constexpr double kEnoughMistakes = 10;
  Choice choice = choose_for_ranks(bootstrap);
  const Part& part = bootstrap.plan().parts()[0];
  const Draw observed(part.design());
  const double positive_rows = dot(part.variable(0).values(), observed.weights);
  const double units =
      part.design().degrees_of_freedom() + static_cast<double>(part.design().strata.size());
  const double positives = std::min(positive_rows, units);
  const double negatives = std::min(observed.size - positive_rows, units);
  const double estimate = bootstrap.estimate();
  const bool is_auc = dynamic_cast<const RankedLeaf&>(part.leaf(0)).score() == RankScore::auc;
  const double fewest = is_auc ? std::min(positives, negatives) : positives;
  if (fewest * std::min(estimate, 1 - estimate) >= kEnoughMistakes) return choice;
  const Limits wider = is_auc ? auc_score_limits(estimate, positives, negatives)
                              : clopper_pearson_limits({estimate, positives});
  return {is_auc ? "bca-score" : "bca-binomial",
          fmt::format("few rows set the estimate, so {} interval widens the bootstrap's",
                      is_auc ? "Newcombe's score" : "the binomial"),
          union_limits(std::move(choice.limits), wider)};
}

}  // namespace

Choice choose_for_ranks(Bootstrap& bootstrap) {
  const Design& design = bootstrap.plan().parts()[0].design();
  return {
      "expanded-bca", "BCa allows for the skew of a bounded score, at levels widened as by t",
      expanded_limits(bca_method(bootstrap), design.degrees_of_freedom(), design.strata.size())};
}

std::optional<Choice> choose_for_metric(const Metric& metric, Bootstrap& bootstrap,
                                        const Confidence& confidence) {
  using enum Metric::Form;
  const Plan& plan = bootstrap.plan();
  if (metric.form == ranks) {
    if (plan.root().node == plan.parts()[0].term(0).node) return choose_for_one_ranking(bootstrap);
    // The formula has it in other units. The same key gives the same resamples.
    const auto alone = [&metric](Parts& parts) {
      return metric.build(parts[0], {parts[0].variable(0), parts[0].variable(1), 0});
    };
    Bootstrap own(std::make_shared<const Plan>(plan.samples(), alone), bootstrap.key(),
                  bootstrap.resamples(), bootstrap.workers());
    return choose_for_one_ranking(own);
  }
  if (metric.form != share && metric.form != dice) return std::nullopt;
  return choose_for_share(metric.form, plan.parts()[0], confidence);
}

}  // namespace restrap
