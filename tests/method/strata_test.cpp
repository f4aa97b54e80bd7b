// The effect within strata.
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

// Each stratum gets half the weight, so a row of a small cell counts as three of a large one.
const Numbers kGroup = repeated({0, 1, 0, 1}, {18, 6, 6, 18});
const Numbers kStratum = repeated({0, 1}, {24, 24});
const Numbers kCopies = repeated({1, 3, 3, 1}, {18, 6, 6, 18});
const Numbers kX = plus(lognormal(48, 1), plus(kGroup, affine(kStratum, 2, 0)));
const Numbers kY = plus(kX, lognormal(48, 2));

Record within(const Statistics& statistic, Options options = {}) {
  options.by = "g";
  options.strata = {"s"};
  options.seed = 1;
  return compare({{"x", kX}, {"y", kY}, {"g", kGroup}, {"s", kStratum}, {"c", runs(48, 3)}},
                 statistic, options);
}

TEST(WithinStrata, AMeanIsTheCoefficientWithTheStrataAsCovariates) {
  const Numbers s = integers(90, 4, 1);
  const Numbers g = integers(90, 2, 2);
  const Numbers x = plus(normal(90, 3), plus(g, affine(s, 5, 0)));
  const Data data = {{"x", x}, {"g", g}, {"s", s}};
  const Result result =
      compare(data, "mean(x)", {.by = "g", .strata = {"s"}, .seed = 1}).results[0];
  const Result fit = regress(data, "x ~ g + factor(s)", {.resamples = 64}).results[1];
  EXPECT_TRUE(near(result.estimate, fit.estimate));
  EXPECT_TRUE(near(result.groups[1].estimate - result.groups[0].estimate, fit.estimate));
  EXPECT_TRUE(near((result.classical->low + result.classical->high) / 2, fit.estimate));
  EXPECT_NEAR(result.intervals[0].low, fit.classical->low, 0.08);
}

TEST(WithinStrata, WeightsActAsCopiesOfRows) {
  for (const char* formula : {"geomean(x)", "gini(x)", "skewness(x)", "cor(x, y)", "spearman(x, y)",
                              "kendall(x, y)", "auc(y > 4, x)", "min(x)", "max(x)"}) {
    const Result copied = compare({{"x", kX}, {"y", kY}, {"g", kGroup}, {"k", kCopies}}, formula,
                                  {.by = "g", .counts = "k", .resamples = 64})
                              .results[0];
    EXPECT_TRUE(near(within(formula, {.resamples = 64}).results[0].estimate, copied.estimate))
        << formula;
  }
}

// The second group's weights are 2, 2/3, 2/3 and 2/3, so from 1.5 to 2.5 it is half 1 and half 10.
TEST(WithinStrata, AQuantileIsTheMeanOverOneUnitOfWeight) {
  const Numbers x = {1, 2, 3, 1, 20, 10, 11, 12};
  const Numbers g = {0, 0, 0, 1, 0, 1, 1, 1};
  const Result result = compare({{"x", x}, {"g", g}, {"s", runs(8, 4)}}, "median(x)",
                                {.by = "g", .strata = {"s"}, .resamples = 64})
                            .results[0];
  EXPECT_TRUE(near(result.groups[1].estimate, 5.5));
  EXPECT_TRUE(near(result.groups[0].estimate, 11.5));
}

TEST(WithinStrata, AFunctionIsAveragedOverThem) {
  const Statistic mean("mean", {"x"}, [](Resample columns) { return mean_of(columns[0]); });
  const Record record = within({mean, "mean(x)"}, {.interval = {"percentile"}, .resamples = 2000});
  EXPECT_TRUE(near(record.results[0].estimate, record.results[1].estimate));
  EXPECT_TRUE(same_distribution(record.results[0].replicates, record.results[1].replicates));
}

TEST(WithinStrata, TotalsAreNotReweighted) {
  double difference = 0;
  for (size_t row = 0; row < kX.size(); ++row) difference += (2 * kGroup[row] - 1) * kX[row];
  EXPECT_TRUE(near(within("sum(x)").results[0].estimate, difference));
}

TEST(WithinStrata, TheirDistanceApartChangesNothingEvenWithUnequalClusters) {
  const Numbers c = repeated(sequence(16), {1, 5, 2, 4, 3, 3, 1, 5, 4, 2, 5, 1, 2, 4, 3, 3});
  const auto compared = [&](double distance) {
    return compare({{"x", plus(kX, affine(kStratum, distance, 0))},
                    {"g", kGroup},
                    {"s", kStratum},
                    {"c", c}},
                   "mean(x)", {.by = "g", .strata = {"s"}, .cluster = "c", .seed = 1})
        .results[0];
  };
  const Result close = compared(0);
  const Result far = compared(1000);
  EXPECT_TRUE(all_near(
      Numbers{far.estimate, far.se, far.intervals[0].low, far.classical->p},
      Numbers{close.estimate, close.se, close.intervals[0].low, close.classical->p}, 1e-5));
}

TEST(WithinStrata, OneThatLacksAGroupDropsOut) {
  Numbers x = kX;
  Numbers g = kGroup;
  Numbers s = kStratum;
  x.insert(x.end(), {100, 200});
  g.insert(g.end(), {1, 1});
  s.insert(s.end(), {7, 7});
  const Record record =
      compare({{"x", x}, {"g", g}, {"s", s}}, "mean(x)", {.by = "g", .strata = {"s"}, .seed = 1});
  EXPECT_TRUE(mentions(warns(record, "missing").message(), {"2 rows", "1 stratum"}));
  EXPECT_EQ(record.results[0].n, 48U);
  EXPECT_EQ(record.results[0].intervals[0].low, within("mean(x)").results[0].intervals[0].low);
}

}  // namespace
}  // namespace restrap::testing
