#include <algorithm>
#include <cmath>
#include <numbers>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Interval chosen(const Data& data, const Statistics& statistic, Options options = {}) {
  options.seed = 1;
  return ci(data, statistic, options).results[0].intervals[0];
}

// The percentage of data sets, given as consecutive runs of x and y, whose interval has the truth.
double covered(const Numbers& x, const Numbers& y, size_t n, const char* formula, double truth,
               Options options = {}) {
  options.resamples = 640;
  const Texts clusters = runs(n, 20);
  const Numbers times = sequence(n);
  double hits = 0;
  for (size_t first = 0; first < x.size(); first += n) {
    options.seed = first;
    const Data data = {{"x", std::span(x).subspan(first, n)},
                       {"y", std::span(y).subspan(first, n)},
                       {"c", clusters},
                       {"time", times}};
    const Interval interval = ci(data, formula, options).results[0].intervals[0];
    hits += interval.low <= truth && truth <= interval.high ? 1 : 0;
  }
  return 100 * hits * n / x.size();
}

double covered(const Numbers& x, size_t n, const char* formula, double truth,
               const Options& options = {}) {
  return covered(x, x, n, formula, truth, options);
}

// 500 data sets measure a coverage to within about 3 points.
TEST(AutoCoverage, TinySamplesOfSmoothStatistics) {
  for (const size_t n : {3, 4, 6, 12}) {
    SCOPED_TRACE(n);
    const Numbers x = normal(500 * n, n);
    const Numbers y = plus(affine(x, 0.6, 0), affine(normal(x.size(), 100 + n), 0.8, 0));
    EXPECT_NEAR(covered(x, n, "mean(x)", 0), 95, 4);
    EXPECT_GT(covered(x, n, "sd(x)", 1), 90);
    EXPECT_GT(covered(x, y, n, "cor(x, y)", 0.6), 90);
    EXPECT_GT(covered(x, y, n, "spearman(x, y)", 6 / std::numbers::pi * std::asin(0.3)), 90);
    EXPECT_GT(covered(x, y, n, "slope(y, x)", 0.6), 88);
  }
  EXPECT_NEAR(covered(exponential(3000, 1), 6, "mean(x)", 1), 94, 3.5);
}

TEST(AutoCoverage, CorrelationOfSkewedPairs) {
  Numbers x = normal(6000, 1);
  Numbers y = plus(affine(x, 0.6, 0), affine(normal(x.size(), 2), 0.8, 0));
  for (Numbers* column : {&x, &y}) {
    for (double& value : *column) value = std::exp(value);
  }
  EXPECT_GT(covered(x, y, 12, "cor(x, y)", std::expm1(0.6) / std::expm1(1)), 92);
  EXPECT_GT(covered(x, y, 12, "slope(y, x)", std::expm1(0.6) / std::expm1(1)), 82);
}

TEST(AutoRatios, AReferenceThatMayBeZeroLeavesNoBounds) {
  const Numbers near_zero = {-3, 2, -1, 4, -2, 1.5};
  const Numbers other = {5, 6, 7, 8, 9, 7};
  const Options ratio{.effect = "ratio", .seed = 1};
  const Interval open = compare_tables(near_zero, other, "mean", ratio).results[0].intervals[0];
  EXPECT_TRUE(std::isinf(open.low) && std::isinf(open.high));
  const Interval closed = compare_tables(other, near_zero, "mean", ratio).results[0].intervals[0];
  EXPECT_TRUE(std::isfinite(closed.low) && std::isfinite(closed.high));
}

TEST(AutoRatios, TailsFollowTheRatioOverANegativeReference) {
  const Numbers reference = {-1, -2, -3, -4};
  const Numbers other = {-11, -12, -13, -14};
  for (const char* stat : {"studentized", "raw", "rank"}) {
    const Record record =
        compare_tables(reference, other, "mean", {.test_stat = stat, .effect = "ratio", .seed = 1});
    EXPECT_TRUE(near(record.results[0].test.value().p_greater, 1.0 / 70)) << stat;
  }
}

TEST(AutoStrata, MediansAreComparedWithinStrata) {
  const Texts strata = runs(80, 20);
  Texts groups;
  Numbers x = normal(80, 1);
  for (size_t row = 0; row < x.size(); ++row) {
    groups.emplace_back(row % 2 == 0 ? "a" : "b");
    x[row] += 100.0 * std::floor(row / 20.0) + 2.0 * (row % 2);
  }
  const Record record = compare({{"x", x}, {"g", groups}, {"s", strata}}, "median(x)",
                                {.by = "g", .strata = {"s"}, .independent = true, .seed = 1});
  EXPECT_LT(record.results[0].test.value().p, 0.001);
  EXPECT_REFUSED(test({{"x", x}, {"y", x}}, "cor(x, y)", {.null = 2}), "--null", "-1 to 1");
}

TEST(AutoCoverage, Autocorrelation) {
  const Record record = simulate("autocor(x, 1)", {.block = "circular",
                                                   .dist = "ar1:0.8",
                                                   .n = {"200"},
                                                   .datasets = 300,
                                                   .resamples = 64,
                                                   .seed = 1});
  EXPECT_GT(record.results[0].coverage[0].coverage, 0.9);
}

TEST(AutoCoverage, Quantiles) {
  EXPECT_NEAR(covered(lognormal(12'000, 1), 12, "median(x)", 1), 95, 2.5);
  EXPECT_GT(covered(exponential(15'000, 1), 30, "p90(x)", std::log(10)), 92);
  EXPECT_NEAR(covered(uniform(50'000, 1), 100, "max(x)", 1), 95, 3);
}

TEST(AutoCoverage, Clusters) {
  const Numbers shared = repeated(normal(5000, 1), Numbers(5000, 20));
  const Numbers x = plus(affine(shared, 0.65, 0), normal(shared.size(), 2));
  EXPECT_NEAR(covered(x, 200, "mean(x)", 0, {.cluster = "c"}), 95, 3);
}

TEST(AutoCoverage, DependenceThatNoOptionMentions) {
  const Numbers x = autoregressive(200'000, 0.8, 1);
  EXPECT_GT(covered(x, 1000, "mean(x)", 0), 89);
  EXPECT_LT(covered(x, 1000, "mean(x)", 0, {.independent = true}), 60);
}

TEST(AutoChoice, AMedianMatchesScipysHettmanspergerSheather) {
  const Interval interval =
      chosen(Numbers{4.1, 2.7, 9.3, 5.5, 2.9, 7.8, 1.2, 6.4, 3.9, 14.6}, "median");
  EXPECT_TRUE(near(interval.low, 2.8315315315315317));
  EXPECT_TRUE(near(interval.high, 8.313513513513513));
  EXPECT_EQ(interval.name, "auto");
  EXPECT_NE(interval.method, "auto");
  EXPECT_NE(interval.reason, "");
}

TEST(AutoChoice, AProportionMatchesScipysExactInterval) {
  const Interval interval = chosen(repeated({1, 0}, {3, 17}), "mean");
  EXPECT_TRUE(near(interval.low, 0.03207093718554477));
  EXPECT_TRUE(near(interval.high, 0.37892682654529564));
  const Interval none = chosen(Numbers(20), "mean");
  EXPECT_EQ(none.low, 0);
  EXPECT_TRUE(near(none.high, 1 - std::pow(0.025, 1.0 / 20)));
}

// 0.99^368 is the first power below 0.025.
TEST(AutoChoice, AnEndThatTheDataCannotSupportIsOpen) {
  const Record few = ci(exponential(367, 1), "p99", {.seed = 1});
  EXPECT_EQ(few.results[0].intervals[0].high, HUGE_VAL);
  EXPECT_TRUE(mentions(warns(few, "extreme").message(), {"368"}));
  const Record enough = ci(exponential(368, 1), "p99", {.seed = 1});
  EXPECT_LT(enough.results[0].intervals[0].high, HUGE_VAL);
  EXPECT_FALSE(warns(enough, "extreme"));
}

TEST(AutoChoice, AnEndPointReachesPastTheDataByTheLastGap) {
  const Interval top = chosen(kSmallX, "max");
  EXPECT_EQ(top.low, 14.6);
  EXPECT_TRUE(near(top.high, 14.6 + 19 * (14.6 - 9.3)));
  EXPECT_TRUE(near(chosen(kSmallX, "min").low, 1.2 - 19 * (2.7 - 1.2)));
  EXPECT_LT(chosen(integers(60, 5, 1), "max").high, 5) << "a top score that many share is the end";
}

TEST(AutoChoice, TiesThatMakeBootstrapTUnboundedStillGetFiniteEnds) {
  const Numbers x = repeated({0, 12.5}, {28, 2});
  EXPECT_EQ(chosen(x, "mean", {.interval = {"studentized"}}).high, HUGE_VAL);
  const Interval interval = chosen(x, "mean");
  EXPECT_LT(interval.low, mean_of(x));
  EXPECT_GT(interval.high, mean_of(x));
  EXPECT_LT(interval.high, 12.5);
}

TEST(AutoChoice, AnExactLineHasOneSlope) {
  const Numbers x = affine(sequence(15), 0.1, 0);
  EXPECT_TRUE(near(chosen({{"x", x}, {"y", affine(x, 3, 1)}}, "slope(y, x)").high, 3));
}

TEST(AutoChoice, AHeavyTailWidensTheInterval) {
  const Numbers x = pareto(2000, 1.3, 1);
  const Record record = ci(x, {"mean", "sum"}, {.interval = {"auto", "studentized"}, .seed = 1});
  const std::vector<Interval>& of_mean = record.results[0].intervals;
  EXPECT_TRUE(warns(record, "heavy-tail"));
  EXPECT_LE(of_mean[0].low, of_mean[1].low);
  EXPECT_GT(of_mean[0].high, of_mean[1].high);
  EXPECT_TRUE(near(record.results[1].intervals[0].high, 2000 * of_mean[0].high));
  EXPECT_FALSE(warns(ci(x, "median", {.seed = 1}), "heavy-tail"));
  const Record wild = ci(pareto(2000, 0.7, 1), "mean", {.seed = 1});
  EXPECT_TRUE(mentions(warns(wild, "heavy-tail").message(), {"may not exist", "median"}));
}

TEST(AutoChoice, ANamedIntervalKeepsTheStatedDesignAndOnlyWarns) {
  const Numbers x = autoregressive(2000, 0.8, 1);
  const Record record = ci(x, "mean", {.interval = {"percentile"}, .seed = 1});
  EXPECT_TRUE(warns(record, "dependence"));
  EXPECT_TRUE(near(record.results[0].se, sd_of(x) / std::sqrt(2000), 0.03));
}

TEST(AutoChoice, SortingByValueIsNotDependence) {
  Numbers x = normal(500, 1);
  std::sort(x.begin(), x.end());
  EXPECT_FALSE(warns(ci(x, {"mean", "median", "sd"}, {.seed = 1}), "dependence"));
  std::reverse(x.begin(), x.end());
  EXPECT_FALSE(warns(ci(x, {"mean", "median", "sd"}, {.seed = 1}), "dependence"));
}

TEST(AutoChoice, ATimeColumnDoesNotHideDependence) {
  const Numbers t = sequence(1000);
  const Numbers errors = autoregressive(1000, 0.8, 1);
  EXPECT_TRUE(warns(ci({{"y", errors}, {"t", t}}, "slope(y, t)", {.seed = 1}), "dependence"));
  const Numbers trend = plus(affine(t, 0.01, 0), normal(1000, 1));
  EXPECT_FALSE(
      warns(ci({{"y", trend}, {"t", t}}, {"slope(y, t)", "cor(y, t)"}, {.seed = 1}), "dependence"));
}

TEST(AutoChoice, IndependentRowsRaiseFewFalseAlarms) {
  for (const size_t n : {30, 40, 400}) {
    int alarms = 0;
    for (uint64_t seed = 1; seed <= 2000; ++seed) {
      const Record record =
          ci(exponential(n, seed), {"mean", "median"}, {.resamples = 64, .seed = 1});
      alarms += warns(record, "heavy-tail") || warns(record, "dependence") ? 1 : 0;
    }
    EXPECT_LE(alarms, 20) << n;
  }
}

}  // namespace
}  // namespace restrap::testing
