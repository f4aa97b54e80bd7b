#include <cmath>

#include "statistic/metric.hpp"

namespace restrap {
namespace {

Aggregate::Family family_of(const Metric& metric) {
  using Family = Aggregate::Family;
  if (metric.form == Metric::Form::mean) return Family::mean;
  if (metric.form == Metric::Form::root_mean) return Family::deviation;
  return metric.build == aggregates::cor ? Family::correlation : Family::other;
}

std::vector<Aggregate> with_metrics(std::vector<Aggregate> all) {
  for (const Metric& metric : metrics()) {
    all.push_back({.name = metric.name,
                   .usage = metric.usage,
                   .build = metric.build,
                   .family = family_of(metric),
                   .columns = {Aggregate::Domain::any, Aggregate::Domain::any},
                   .metric = &metric});
  }
  return all;
}

}  // namespace

std::span<const Aggregate> catalogue() {
  namespace build = aggregates;
  using Family = Aggregate::Family;
  using enum Aggregate::Domain;
  static constexpr Aggregate::Parameter kProbability = {"from 0 to 1",
                                                        [](double q) { return q >= 0 && q <= 1; }};
  static constexpr Aggregate::Parameter kShare = {
      "at least 0 and below 0.5", [](double share) { return share >= 0 && share < 0.5; }};
  static constexpr Aggregate::Parameter kLag = {
      "a whole number, 1 or more", [](double lag) { return lag >= 1 && lag == std::floor(lag); }};
  static const std::vector<Aggregate> all = with_metrics({
      {"count", "count(x)", build::count},
      {"sum", "sum(x)", build::sum},
      {"mean", "mean(x)", build::mean, Family::mean},
      {"var", "var(x)", build::var, Family::variance},
      {"sd", "sd(x)", build::sd, Family::deviation},
      {"cv", "cv(x)", build::cv},
      {"skewness", "skewness(x)", build::skewness},
      {"kurtosis", "kurtosis(x)", build::kurtosis},
      {"geomean", "geomean(x)", build::geomean, Family::geometric, {positive}},
      {"min", "min(x)", build::quantile, Family::quantile, {any}, nullptr, 0},
      {"max", "max(x)", build::quantile, Family::quantile, {any}, nullptr, 1},
      {"median", "median(x)", build::quantile, Family::quantile, {any}, nullptr, 0.5},
      {"quantile", "quantile(x, 0.9)", build::quantile, Family::quantile, {any}, &kProbability},
      {"iqr", "iqr(x)", build::iqr, Family::deviation},
      {"mad", "mad(x)", build::mad, Family::deviation},
      {"gini", "gini(x)", build::gini},
      {"trimmed_mean", "trimmed_mean(x, 0.1)", build::trimmed_mean, Family::centre, {any}, &kShare},
      {"weighted_mean",
       "weighted_mean(x, w)",
       build::weighted_mean,
       Family::centre,
       {any, not_negative}},
      {"cov", "cov(x, y)", build::cov, Family::other, {any, any}},
      {"cor", "cor(x, y)", build::cor, Family::correlation, {any, any}},
      {"spearman", "spearman(x, y)", build::spearman, Family::correlation, {any, any}},
      {"kendall", "kendall(x, y)", build::kendall, Family::correlation, {any, any}},
      {"slope", "slope(y, x)", build::slope, Family::other, {any, any}},
      {.name = "autocor",
       .usage = "autocor(x, 1)",
       .build = build::autocor,
       .parameter = &kLag,
       .needs_order = true},
  });
  return all;
}

}  // namespace restrap
