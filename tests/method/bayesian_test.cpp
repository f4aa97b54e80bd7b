#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

const Options kBayesian{.bayesian = true, .resamples = 20'000, .seed = 1};

// The posterior variance of a mean is the sum of squares over n(n + 1).
TEST(Bayesian, AMeanHasRubinsVarianceAsRowsCountsOrClusters) {
  const double exact = std::sqrt(250.0 / (6 * 7));
  const Numbers x = {1, 2, 3, 4, 6, 20};
  EXPECT_TRUE(near(ci(x, "mean", kBayesian).results[0].se, exact, 0.03));
  Options clustered = kBayesian;
  clustered.cluster = "k";
  const Numbers twice = repeated(x, Numbers(6, 2));
  EXPECT_TRUE(
      near(ci({{"x", twice}, {"k", twice}}, "mean(x)", clustered).results[0].se, exact, 0.03));
  Options counted = kBayesian;
  counted.counts = "n";
  EXPECT_TRUE(near(ci({{"x", x}, {"n", Numbers(6, 2)}}, "mean(x)", counted).results[0].se,
                   std::sqrt(500.0 / (12 * 13)), 0.03));
}

// With one success in two, the posterior is uniform.
TEST(Bayesian, AShareHasItsBetaPosterior) {
  const Interval found = ci(Numbers{0, 1}, "mean", kBayesian).results[0].intervals[0];
  EXPECT_EQ(found.method, "bayesian");
  EXPECT_NEAR(found.low, 0.025, 0.004);
  EXPECT_NEAR(found.high, 0.975, 0.004);
}

TEST(Bayesian, EveryAggregateSpreadsAboutAsUnderTheBootstrap) {
  const Numbers x = affine(uniform(400, 1), 1, 1);
  const Numbers y = plus(x, uniform(400, 2));
  const Data data = {{"x", x}, {"y", y}};
  for (const Textbook& each : textbook_aggregates()) {
    const std::string formula = each.formula;
    if (formula.starts_with("autocor") || formula.starts_with("min") || formula.starts_with("max"))
      continue;
    const Result weighted =
        ci(data, formula, {.bayesian = true, .resamples = 1000, .seed = 1}).results[0];
    const Result drawn =
        ci(data, formula, {.interval = {"percentile"}, .resamples = 1000, .seed = 1}).results[0];
    EXPECT_NEAR(weighted.se, drawn.se, 0.15 * drawn.se + 1e-9) << formula;
    EXPECT_NEAR(weighted.bias, drawn.bias, 0.2 * drawn.se + 1e-9) << formula;
  }
}

TEST(Bayesian, ServesEveryVerbThatResamples) {
  const Numbers x = normal(300, 1);
  Numbers g(300);
  for (size_t row = 1; row < g.size(); row += 2) g[row] = 1;
  const Numbers y = plus(x, affine(g, 0.2, 0));
  const Numbers pair = repeated(sequence(150), Numbers(150, 2));
  const Numbers s = integers(300, 3, 2);
  const Data data = {{"y", y}, {"g", g}, {"pair", pair}, {"s", s}};
  const auto expect_as_usual = [](const auto& verb, Options options) {
    options.resamples = 4000;
    options.seed = 1;
    const Result usual = verb(options).results.back();
    options.bayesian = true;
    const Result found = verb(options).results.back();
    EXPECT_EQ(found.intervals[0].method, "bayesian");
    EXPECT_NEAR(found.intervals[0].low, usual.intervals[0].low, 0.3 * usual.se);
    EXPECT_NEAR(found.test->p, usual.test->p, 0.05);
  };
  const auto compared = [&](const Options& options) { return compare(data, "mean(y)", options); };
  expect_as_usual(compared, {.by = "g"});
  expect_as_usual(compared, {.by = "g", .paired = "pair"});
  expect_as_usual(compared, {.by = "g", .strata = {"s"}});
  expect_as_usual(compared, {.by = "g", .cluster = "pair"});
  expect_as_usual([&](const Options& options) { return test(data, "mean(y)", options); }, {});
  expect_as_usual([&](const Options& options) { return regress(data, "y ~ g", options); }, {});
  const Record simulated = simulate(
      "mean", {.bayesian = true, .n = {"100"}, .datasets = 200, .resamples = 500, .seed = 1});
  EXPECT_NEAR(simulated.results[0].coverage[0].coverage, 0.94, 0.05);
}

TEST(Bayesian, WhatCannotTakeWeightsIsRefused) {
  const Numbers x = normal(30, 1);
  const Statistic first([](std::span<const double> values) { return values[0]; });
  EXPECT_REFUSED(ci(x, first, kBayesian), "function", "--bayesian");
  EXPECT_REFUSED(ci(x, "mean", {.block = "circular", .bayesian = true}), "--block");
  EXPECT_REFUSED(ci(x, "mean", {.bayesian = true, .interval = {"bca"}}), "percentile");
}

}  // namespace
}  // namespace restrap::testing
