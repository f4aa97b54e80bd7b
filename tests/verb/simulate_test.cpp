#include <cmath>
#include <numbers>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Result simulated(const char* formula, Options options) {
  options.resamples = options.resamples.value_or(399);
  options.seed = 1;
  return simulate(formula, options).results[0];
}

double rejected(const Result& result, const std::string& name) {
  for (const Rate& rate : result.rejections) {
    if (rate.name == name) return rate.rate;
  }
  return NAN;
}

TEST(SimulateTruth, MatchesClosedForms) {
  struct Case {
    const char *dist, *formula;
    double truth;
  };
  for (const Case& known :
       {Case{"exponential", "p90", std::log(10)},
        {"exponential", "gini", 0.5},
        {"exponential", "skewness", 2},
        {"lognormal:0.5", "mean", std::exp(0.125)},
        {"lognormal", "geomean", 1},
        {"normal", "iqr", 1.3489795},
        {"uniform", "var", 1.0 / 12},
        {"pareto:3", "mean", 1.5},
        {"t:5", "var", 5.0 / 3},
        {"bernoulli:0.2", "sd", 0.4},
        {"pairs:0.6", "cor(x, y)", 0.6},
        {"pairs:0.6", "spearman(x, y)", 6 / std::numbers::pi * std::asin(0.3)}}) {
    const Result result =
        simulated(known.formula, {.dist = known.dist, .n = {"20"}, .datasets = 1});
    EXPECT_TRUE(near(result.estimate, known.truth, 2e-4)) << known.dist << " " << known.formula;
  }
  const Record own = simulate(kSmallX, {"mean", "var", "median"}, {.datasets = 1});
  EXPECT_TRUE(near(own.results[0].estimate, mean_of(kSmallX)));
  EXPECT_TRUE(near(own.results[1].estimate, variance_of(kSmallX) * 12 / 13));
  EXPECT_EQ(own.results[2].estimate, 5.5);
}

// Student's interval is exact for normal data. Its median width follows from that of chi-square.
TEST(SimulateCoverage, MatchesTheTheoryOfStudentsInterval) {
  const Coverage found =
      simulated("mean", {.interval = {"t"}, .n = {"6"}, .datasets = 8000, .resamples = 2})
          .coverage[0];
  EXPECT_NEAR(found.coverage, 0.95, 4 * found.coverage_error);
  EXPECT_NEAR(found.miss_low, 0.025, 4 * found.miss_low_error);
  EXPECT_NEAR(found.coverage + found.miss_low + found.miss_high, 1, 1e-12);
  EXPECT_TRUE(near(found.coverage_error, std::sqrt(0.95 * 0.05 / 8000), 0.1));
  EXPECT_NEAR(found.median_width, 2 * 2.570582 * std::sqrt(4.35146 / 5 / 6),
              4 * found.median_width_error);
}

TEST(SimulateCoverage, AutoCoversWherePercentileFallsShort) {
  const Texts both = {"auto", "percentile"};
  const Result skewed = simulated("mean", {.interval = both, .dist = "exponential", .n = {"6"}});
  EXPECT_NEAR(skewed.coverage[0].coverage, 0.94, 0.025);
  EXPECT_NEAR(skewed.coverage[1].coverage, 0.81, 0.04);
  EXPECT_GT(skewed.coverage[1].miss_high, 3 * skewed.coverage[1].miss_low);
  const Result rare = simulated("mean", {.interval = both, .dist = "bernoulli:0.05", .n = {"20"}});
  EXPECT_GT(rare.coverage[0].coverage, 0.95);
  EXPECT_NEAR(rare.coverage[1].miss_high, std::pow(0.95, 20), 0.05);
  const Result series =
      simulated("mean", {.interval = both, .dist = "ar1:0.8", .n = {"1000"}, .datasets = 300});
  EXPECT_GT(series.coverage[0].coverage, 0.9);
  EXPECT_NEAR(series.coverage[1].coverage, 0.49, 0.1);
}

TEST(SimulateTests, HoldTheirLevelUnderATrueNull) {
  for (const char* stat : {"studentized", "raw", "rank"}) {
    const Options options = {.interval = {"none"},
                             .test_stat = stat,
                             .dist = "lognormal",
                             .n = {"5", "8"},
                             .datasets = 2000,
                             .shift = 0,
                             .resamples = 2};
    EXPECT_NEAR(rejected(simulated("mean", options), "compare"), 0.048, 0.015) << stat;
  }
}

TEST(SimulateTests, OnlyTheDefaultSurvivesANoisySmallGroup) {
  Options options = {.n = {"32", "8"}, .datasets = 500, .shift = 0, .spread = 4, .resamples = 199};
  EXPECT_LT(rejected(simulated("mean", options), "compare"), 0.08);
  EXPECT_LT(rejected(simulated("median", options), "compare"), 0.08);
  options.test_stat = "raw";
  EXPECT_NEAR(rejected(simulated("mean", options), "compare"), 0.3, 0.07);
}

// A t-test of 17 against 17 finds a shift of one standard deviation 80.7% of the time.
TEST(SimulateTests, PowerIsThatOfTheTTest) {
  const Result result =
      simulated("mean", {.interval = {"none"}, .n = {"17"}, .datasets = 200, .shift = 1});
  EXPECT_EQ(result.estimate, 1);
  EXPECT_NEAR(rejected(result, "compare"), 0.807, 0.08);
  EXPECT_NEAR(rejected(result, "Welch t-test"), rejected(result, "compare"), 0.03);
}

TEST(SimulateErrors, NameTheCause) {
  EXPECT_REFUSED(simulated("mean", {}), "-n");
  EXPECT_REFUSED(simulated("mean", {.n = {"1"}}), "-n");
  EXPECT_REFUSED(simulated("mean", {.n = {"5", "6"}}), "--shift");
  EXPECT_REFUSED(simulated("mean", {.dist = "expnential", .n = {"5"}}), "exponential");
  EXPECT_REFUSED(simulated("mean", {.dist = "bernoulli:2", .n = {"5"}}), "below 1");
  EXPECT_REFUSED(simulated("mean", {.dist = "pareto:1", .n = {"5"}}), "no mean");
  EXPECT_REFUSED(simulated("max", {.n = {"5"}}), "no end");
  EXPECT_REFUSED(simulated("mean", {.n = {"25"}, .cluster_size = 10}), "multiple");
  EXPECT_REFUSED(simulated("mean", {.n = {"5"}, .datasets = 0}), "--datasets");
}

TEST(SimulateAndTests, GiveTheSameBytesOnAnyThreadsAndTargets) {
  const Numbers x = lognormal(300, 1);
  const Numbers y = normal(300, 2);
  const Texts two = runs(300, 170);
  const Texts three = runs(300, 110);
  const Data data = {{"x", x}, {"y", y}, {"two", two}, {"three", three}};
  const auto bytes = [&](uint64_t threads) {
    const auto seeded = [&](Options options) {
      options.resamples = 1000;
      options.seed = 1;
      options.threads = threads;
      return options;
    };
    return to_json(compare(data, {"mean(x)", "median(x)", "sd(x)"},
                           seeded({.by = "two", .no_exact = true}))) +
           to_json(compare(data, "mean(x)", seeded({.by = "three"}))) +
           to_json(compare_tables(std::span(x).first(9), std::span(y).first(8), {}, seeded({}))) +
           to_json(test(data, {"mean(y)", "cor(x, y)"}, seeded({}))) +
           to_json(test(data, "mean(y)", seeded({.method = "signs"}))) +
           to_json(simulate(kSmallX, "mean", seeded({.datasets = 40})));
  };
  const std::string alone = bytes(1);
  EXPECT_TRUE(bytes(2) == alone);
  on_each_target([&] { EXPECT_TRUE(bytes(7) == alone); }, Targets::fused);
}

}  // namespace
}  // namespace restrap::testing
