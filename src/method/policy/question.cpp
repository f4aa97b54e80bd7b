#include "method/policy/question.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "statistic/leaves/masked_leaf.hpp"
#include "statistic/leaves/sum_leaf.hpp"
#include "statistic/metric.hpp"

namespace restrap {
namespace {

bool has_no_negatives(const Arm& arm) {
  return std::ranges::all_of(arm.sample.columns,
                             [](const Values& column) { return std::ranges::min(column) >= 0; });
}

bool is_binary(const Question& question) {
  return question.definition.traits().is_mean() &&
         std::ranges::all_of(question.comparison.arms,
                             [](const Arm& arm) { return is_mask(arm.sample.columns[0]); });
}

// The observations besides those of the majority value, by Boyer and Moore's vote. With no majority
// it is at least half of them, which is all that matters.
double count_apart(const Sample& sample) {
  const Values& values = sample.columns[0];
  double leader = 0;
  double lead = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    lead += (values[row] == leader ? 1 : -1) * sample.design.count(row);
    if (lead < 0) std::tie(leader, lead) = std::pair(values[row], -lead);
  }
  double apart = 0;
  for (size_t row = 0; row < values.size(); ++row)
    apart += values[row] == leader ? 0 : sample.design.count(row);
  return std::min(apart, sample.design.independent_units() - 1);
}

void count_arrangements(const Comparison& comparison, DesignFacts& structure) {
  Count count;
  structure.is_mirrored = true;
  if (comparison.grouping == GroupLayout::paired)
    count.times_power_of_two(comparison.shared->design.independent_units());
  std::map<uint32_t, ByGroup> units;
  for (size_t group = 0; comparison.grouping == GroupLayout::independent && group < 2; ++group) {
    const auto& [sample, numbers] = comparison.arms[group];
    for (size_t own = 0; own < numbers.size(); ++own)
      units[numbers[own]][group] = sample.design.independent_units(sample.design.strata[own]);
  }
  for (const auto& [stratum, n] : units) {
    count.times_choose(n[0] + n[1], n[1]);
    structure.is_mirrored = structure.is_mirrored && n[0] == n[1];
  }
  structure.arrangements = count.value;
}

DesignFacts structure_of(const Question& question, const Plan& resampled) {
  const Comparison& comparison = question.comparison;
  const Design& design = comparison.arms[0].sample.design;
  const bool has_blocks = resampled.parts()[0].design().scheme.blocks.has_value();
  DesignFacts structure{.grouping = comparison.grouping,
                        .is_reweighted = !comparison.weights.empty(),
                        .has_clusters = design.clustered(),
                        .has_counts = !design.counts.empty(),
                        .has_blocks = has_blocks,
                        .blocks_were_found = has_blocks && !design.scheme.blocks,
                        .is_subsampled = design.scheme.subsample > 0,
                        .is_bayesian = !design.scheme.weights.empty(),
                        .observations = 0,
                        .most_units = 0};
  for (const Arm& arm : comparison.arms) {
    const double units = arm.sample.design.independent_units();
    structure.has_strata = structure.has_strata || arm.sample.design.strata.size() > 1;
    structure.observations += arm.sample.design.size();
    structure.fewest_units = std::min(structure.fewest_units, units);
    structure.most_units = std::max(structure.most_units, units);
  }
  if (comparison.grouping != GroupLayout::one) count_arrangements(comparison, structure);
  return structure;
}

void find_leaves(const Plan& plan, Findings& findings) {
  findings.is_of_sums = true;
  findings.has_costly_errors = true;
  for (const Part& part : plan.parts()) {
    const auto sums = part.leaves_if_all<SumLeaf>();
    findings.is_of_sums = findings.is_of_sums && !sums.empty();
    // Each resample's standard error takes a sum for every pair of leaves, or a pass for each scan.
    findings.has_costly_errors = findings.has_costly_errors && (sums.empty() || sums.size() > 3) &&
                                 part.design().units() >= part.design().independent_units();
    const auto is_product = [&](const SumLeaf* leaf) {
      return leaf->summand().size() > (part.is_weighted() ? 2U : 1U);
    };
    findings.has_products = findings.has_products || std::ranges::any_of(sums, is_product);
  }
}

void find_signs(const Question& question, const Confidence& confidence, Progress& progress,
                Findings& findings) {
  const Traits& traits = question.definition.traits();
  const auto& arms = question.comparison.arms;
  const auto is_bound = [&](double value) {
    return value == traits.range.lowest || value == traits.range.highest;
  };
  const auto of_group = [&](size_t group, bool with_error) {
    return observe(*question.comparison.plan_of_group(question.definition, group), with_error,
                   progress);
  };
  if (arms.size() == 1) {
    findings.is_at_bound = is_bound(question.estimate);
    return;
  }
  // A quantile or a mean may well be 0. A formula of steps with no standard error is all ties.
  const bool has_own_methods = traits.is_mean() || traits.kind == Traits::Kind::quantile ||
                               traits.smoothness == Traits::Smoothness::opaque;
  const bool is_stepwise = traits.smoothness == Traits::Smoothness::stepwise;
  const bool has_bounds = std::isfinite(traits.range.lowest) || std::isfinite(traits.range.highest);
  for (size_t group = 0; !has_own_methods && (has_bounds || is_stepwise) && group < 2; ++group) {
    const auto [value, error] = of_group(group, is_stepwise);
    findings.is_at_bound = findings.is_at_bound || is_bound(value) || error == 0;
  }
  if (question.effect == Effect::cliffs_delta)
    findings.is_at_bound = std::abs(question.estimate) == 1;
  if (question.effect != Effect::ratio) return;
  findings.is_at_bound = findings.is_at_bound || !(question.estimate > 0);
  if (keeps_sign(traits, arms[0])) {
    findings.keeps_sign = keeps_sign(traits, arms[1]) && question.estimate >= 0;
  } else if (traits.smoothness != Traits::Smoothness::opaque) {
    findings.reference_may_be_zero =
        may_be_zero(of_group(0, true), arms[0].sample.design.degrees_of_freedom(), confidence);
  }
}

// A fixed number of the first resamples decides, which are the same whatever number is drawn.
Resampling look_at_resamples(Bootstrap& bootstrap, bool with_errors, const Confidence& confidence) {
  constexpr size_t kLooked = 2048;
  constexpr size_t kMostRowsToDrawMore = 10'000;
  std::optional<Bootstrap> longer;
  if (bootstrap.resamples() < kLooked && bootstrap.plan().rows() <= kMostRowsToDrawMore)
    longer.emplace(bootstrap.shared_plan(), bootstrap.key(), kLooked, bootstrap.workers());
  Bootstrap& source = longer ? *longer : bootstrap;
  const Replicates& replicates =
      with_errors ? source.replicates_with_errors() : source.replicates();
  const auto values = std::span(replicates.values).first(std::min(kLooked, source.resamples()));
  const auto size = static_cast<double>(values.size());
  double flat = 0;
  double infinite = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    infinite += std::isinf(values[i]) ? 1 : 0;
    flat += with_errors && replicates.errors[i] == 0 && !std::isnan(values[i]) ? 1 : 0;
  }
  // Such resamples crowd the tails that set the ends.
  const double often = 0.4 * confidence.tail() * size;
  Resampling found{flat > often && source.moments().deviation > source.tolerance() / 2,
                   infinite > often};
  if (with_errors) return found;
  const Distribution first({values.begin(), values.end()});
  const auto sorted = first.sorted();
  const auto tied = static_cast<size_t>(0.04 * size);
  for (size_t i = tied; i < sorted.size() && !found.takes_few_values; ++i)
    found.takes_few_values = sorted[i] == sorted[i - tied];
  return found;
}

}  // namespace

Reduction::Reduction(const Definition& typed, Effect asked, std::optional<double> reference)
    : definition(reference && is_ratio(asked) && typed.units().offset != 0 ? typed : typed.core()),
      effect(asked == Effect::percent ? Effect::ratio : asked),
      scale_of_groups(&definition == &typed ? 1 : typed.units().scale),
      units{scale_of_groups, typed.units().offset},
      reference_sign(std::copysign(1, reference.value_or(1) * units.scale)) {
  if (!reference) return;
  if (asked == Effect::percent) {
    const double per_ratio = std::copysign(100, *reference);
    units = {per_ratio, -per_ratio};
  } else {
    units = {asked == Effect::difference
                 ? units.scale
                 : (asked == Effect::ratio ? 1 : std::copysign(1, units.scale))};
  }
}

Question::Question(const Reduction& reduction, Comparison data, Progress& progress)
    : Reduction(reduction),
      comparison(std::move(data)),
      plan(comparison.plan(definition, effect)),
      estimate(observe(*plan, false, progress).value) {}

bool keeps_sign(const Traits& traits, const Arm& arm) {
  if (traits.range.lowest >= 0 || traits.range.highest <= 0) return true;
  if (traits.is_location() || (traits.degree == 1 && traits.range_if_positive.lowest >= 0))
    return has_one_sign(arm.sample.columns[0]);
  return traits.range_if_positive.lowest >= 0 && has_no_negatives(arm);
}

bool may_be_zero(const Estimate& reference, double df, const Confidence& confidence) {
  return t_limits(std::abs(reference.value), reference.error, df)(confidence.tail()).value <= 0;
}

Facts facts_of(const Question& question, Bootstrap& bootstrap, const Diagnosis& diagnosis,
               Wishes wishes) {
  const Traits& traits = question.definition.traits();
  const auto& arms = question.comparison.arms;
  Facts facts{traits, structure_of(question, bootstrap.plan()), {}, std::move(wishes)};
  Findings& findings = facts.findings;
  const Confidence confidence = facts.wishes.confidence;
  findings.is_binary = is_binary(question);
  findings.is_extreme = diagnosis.extreme.has_value();
  findings.is_end_point = diagnosis.extreme && std::isinf(diagnosis.extreme->size_needed);
  findings.has_heavy_tail = diagnosis.heavy_tail.has_value();
  find_leaves(bootstrap.plan(), findings);
  findings.has_products = findings.has_products && !traits.is_location();
  find_signs(question, confidence, bootstrap.workers().progress(), findings);
  for (const Arm& arm : std::span(arms).first(arms.size() == 2 && !traits.is_location() ? 2 : 0))
    findings.fewest_apart = std::min(findings.fewest_apart, count_apart(arm.sample));

  const bool is_cliffs = question.effect == Effect::cliffs_delta;
  if (is_cliffs || (arms.size() == 1 && traits.metric != nullptr && traits.ranks_scores)) {
    // Pairs can fix a small delta closely, so for them only a ranking without a mistake counts.
    const double enough = question.comparison.shared ? 1 : 10;
    findings.has_few_mistakes = ranking_of(question, bootstrap).mistakes() < enough;
  }
  findings.resampling = [&bootstrap, confidence,
                         known = std::make_shared<std::optional<Resampling>>(),
                         with_errors = traits.smoothness == Traits::Smoothness::smooth] {
    if (!*known) *known = look_at_resamples(bootstrap, with_errors, confidence);
    return **known;
  };
  return facts;
}

ScoredClasses ranking_of(const Question& question, const Bootstrap& bootstrap) {
  const bool is_cliffs = question.effect == Effect::cliffs_delta;
  return {bootstrap.plan().parts()[0], is_cliffs ? (question.estimate + 1) / 2 : question.estimate,
          is_cliffs || question.definition.traits().metric->name == "auc"};
}

// A statistic with no units, such as a Gini coefficient, is of data that cannot be negative.
ValueRange bounds_of(const Question& question) {
  const Traits& traits = question.definition.traits();
  const auto& arms = question.comparison.arms;
  const bool has_no_units = traits.degree == 0 || question.effect == Effect::ratio;
  ValueRange own = has_no_units && std::ranges::all_of(arms, has_no_negatives)
                       ? traits.range_if_positive
                       : traits.range;
  if (is_binary(question)) own = {0, 1};
  if (arms.size() == 1) return own;
  if (question.effect == Effect::hedges_g) return {};
  if (question.effect == Effect::cliffs_delta) return {-1, 1};
  return combine(question.effect == Effect::ratio ? Op::divide : Op::subtract, own, own);
}

}  // namespace restrap
