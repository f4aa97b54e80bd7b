#include <cmath>
#include "restrap/internal/text.hpp"

#include "statistic/metric.hpp"

namespace restrap {
namespace {

using enum Traits::Smoothness;

constexpr ValueRange kNotNegative = {0, kInfinity};

constexpr Traits location(Traits::Kind kind, bool is_central) {
  return {.kind = kind,
          .shift = 1,
          .degree = 1,
          .smoothness = kind == Traits::Kind::quantile ? stepwise : smooth,
          .is_central = is_central};
}

constexpr Traits correlation(Traits::Kind kind) {
  return {.kind = kind, .shift = 0, .degree = 0, .range = {-1, 1}, .scale = Traits::Scale::fisher};
}

Traits traits_of(const Metric& metric) {
  using enum Metric::Form;
  Traits traits = metric.form == mean ? location(Traits::Kind::mean, true) : Traits();
  if (metric.build == aggregates::cor) traits = correlation(Traits::Kind::pearson);
  if (metric.form == root_mean) traits = combine(Op::sqrt, location(Traits::Kind::mean, true), {});
  traits.range = traits.range_if_positive = {metric.lowest, metric.highest};
  traits.null = metric.name == "auc" ? 0.5 : kNaN;
  traits.ranks_scores = metric.form == ranks;
  traits.metric = &metric;
  return traits;
}

std::vector<Aggregate> with_metrics(std::vector<Aggregate> all) {
  for (const Metric& metric : metrics()) {
    all.push_back({.name = metric.name,
                   .usage = metric.usage,
                   .build = metric.build,
                   .traits = traits_of(metric),
                   .columns = {Aggregate::Domain::any, Aggregate::Domain::any},
                   .metric = &metric});
  }
  return all;
}

}  // namespace

// Declares an aggregate's function where it is named, so that no header need list it.
#define BUILT_BY(function) \
  [] {                     \
    extern Build function; \
    return &(function);    \
  }()

namespace aggregates {

std::vector<Aggregate> rows() {
  using enum Aggregate::Domain;
  static constexpr Aggregate::Parameter kProbability = {"from 0 to 1",
                                                        [](double q) { return q >= 0 && q <= 1; }};
  static constexpr Aggregate::Parameter kShare = {
      "at least 0 and below 0.5", [](double share) { return share >= 0 && share < 0.5; }};
  static constexpr Aggregate::Parameter kLag = {
      "a whole number, 1 or more", [](double lag) { return lag >= 1 && lag == std::floor(lag); }};
  constexpr Traits kQuantile = location(Traits::Kind::quantile, false);
  constexpr Traits kCentre = location(Traits::Kind::other, true);
  constexpr Traits kShape = {.shift = 0, .degree = 0};
  constexpr Traits kWidth = {
      .shift = 0, .degree = 1, .range = kNotNegative, .smoothness = stepwise};
  // clang-format off
  return {
      {"count", "count(x)", BUILT_BY(count),
       {.shift = 0, .degree = 0, .growth = 1, .range = {1, kInfinity}, .columns = 0}},
      {"sum", "sum(x)", BUILT_BY(sum), {.degree = 1, .growth = 1, .range_if_positive = kNotNegative}},
      {"mean", "mean(x)", BUILT_BY(mean), location(Traits::Kind::mean, true), "sum(x) / count(x)"},
      {"var", "var(x)", BUILT_BY(var), {.shift = 0, .degree = 2, .range = kNotNegative}},
      {"sd", "sd(x)", BUILT_BY(sd),
       {.shift = 0, .degree = 1, .range = kNotNegative, .scale = Traits::Scale::squared}, "sqrt(var(x))"},
      {"cv", "cv(x)", BUILT_BY(cv),
       {.degree = 0, .range_if_positive = kNotNegative}, "sd(x) / mean(x)"},
      {"skewness", "skewness(x)", BUILT_BY(skewness), kShape},
      {"kurtosis", "kurtosis(x)", BUILT_BY(kurtosis),
       {.shift = 0, .degree = 0, .range = {-2, kInfinity}}},
      {"geomean", "geomean(x)", BUILT_BY(geomean),
       {.range = kNotNegative, .scale = Traits::Scale::log}, "", {positive}, nullptr, 0, true},
      {"min", "min(x)", BUILT_BY(quantile), kQuantile, "", {any}, nullptr, 0},
      {"max", "max(x)", BUILT_BY(quantile), kQuantile, "", {any}, nullptr, 1},
      {"median", "median(x)", BUILT_BY(quantile), kQuantile, "", {any}, nullptr, 0.5},
      {"quantile", "quantile(x, 0.9)", BUILT_BY(quantile), kQuantile, "", {any}, &kProbability},
      {"iqr", "iqr(x)", BUILT_BY(iqr), kWidth, "quantile(x, 0.75) - quantile(x, 0.25)"},
      {"mad", "mad(x)", BUILT_BY(mad), kWidth},
      {"gini", "gini(x)", BUILT_BY(gini), {.degree = 0, .range_if_positive = {0, 1}}},
      {"trimmed_mean", "trimmed_mean(x, 0.1)", BUILT_BY(trimmed_mean), kCentre, "", {any}, &kShare},
      {"winsorised_mean", "winsorised_mean(x, 0.1)", BUILT_BY(winsorised_mean),
       {.shift = 1, .degree = 1, .smoothness = stepwise, .is_central = true}, "", {any}, &kShare},
      {"weighted_mean", "weighted_mean(x, w)", BUILT_BY(weighted_mean), kCentre, "",
       {any, not_negative}},
      {"cov", "cov(x, y)", BUILT_BY(cov), {Traits::Kind::covariance, 0, 1}, "", {any, any}},
      {"cor", "cor(x, y)", BUILT_BY(cor), correlation(Traits::Kind::pearson),
       "cov(x, y) / (sd(x) * sd(y))", {any, any}},
      {"spearman", "spearman(x, y)", BUILT_BY(spearman), correlation(Traits::Kind::spearman), "", {any, any}},
      {"kendall", "kendall(x, y)", BUILT_BY(kendall), correlation(Traits::Kind::kendall), "", {any, any}},
      {"slope", "slope(y, x)", BUILT_BY(slope), {Traits::Kind::slope, 0, 1}, "cov(x, y) / var(y)", {any, any}},
      {"autocor", "autocor(x, 1)", BUILT_BY(autocor),
       {.shift = 0, .degree = 0, .range = {-1, 1}, .needs_order = true}, "", {any}, &kLag},
  };
  // clang-format on
}

}  // namespace aggregates

std::vector<AggregateUsage> aggregate_usages() {
  std::vector<AggregateUsage> all;
  for (const Aggregate& each : catalogue())
    all.push_back({each.name, each.usage, each.metric != nullptr,
                   each.columns.size() == 1 && each.parameter == nullptr});
  return all;
}

std::span<const Aggregate> catalogue() {
  static const std::vector<Aggregate> all = with_metrics(aggregates::rows());
  return all;
}

}  // namespace restrap
