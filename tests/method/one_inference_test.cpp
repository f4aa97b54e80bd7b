// p and the default interval, against enumeration, closed forms and each other.
#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Result between(const Numbers& a, const Numbers& b, const Statistics& statistic,
               Options options = {}) {
  options.seed = options.seed.value_or(1);
  return compare_tables(a, b, statistic, options).results[0];
}

bool agrees(const Result& result) {
  const Interval& interval = result.intervals[0];
  return (result.test->p <= 0.05) ==
         (interval.low > result.test->null || interval.high < result.test->null);
}

// The test is run again on data that has been moved, with nothing shared with the interval's pass.
TEST(OneInference, TheIntervalOfMeansEndsWhereTheirExactTestStartsToReject) {
  const Numbers g = repeated({0, 1, 0, 1}, {4, 2, 3, 5});
  const Numbers s = repeated({0, 1}, {6, 8});
  const Numbers id = {0, 1, 2, 3, 0, 1, 4, 5, 6, 2, 3, 4, 5, 6};
  const Numbers c = {0, 0, 1, 2, 3, 4, 5, 5, 6, 7, 7, 8, 9, 10};
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const Numbers x = plus(lognormal(14, seed), plus(g, s));
    for (Options options : {Options{}, {.strata = {"s"}}, {.cluster = "c"}, {.paired = "id"}}) {
      for (const bool is_ratio : {false, true}) {
        options.by = "g";
        options.effect = is_ratio ? "ratio" : "";
        const auto result_at = [&](double effect) {
          Numbers moved = x;
          for (size_t row = 0; row < x.size(); ++row) {
            if (g[row] == 1) moved[row] = is_ratio ? x[row] / effect : x[row] - effect;
          }
          return compare({{"x", moved}, {"g", g}, {"s", s}, {"c", c}, {"id", id}}, "mean(x)",
                         options)
              .results[0];
        };
        const Interval interval = result_at(is_ratio ? 1 : 0).intervals[0];
        ASSERT_EQ(interval.method, "inversion");
        const double step = 1e-5 * (interval.high - interval.low);
        EXPECT_LE(result_at(interval.low - step).test->p, 0.05);
        EXPECT_GT(result_at(interval.low + step).test->p, 0.05);
        EXPECT_GT(result_at(interval.high - step).test->p, 0.05);
        EXPECT_LE(result_at(interval.high + step).test->p, 0.05);
      }
    }
  }
}

TEST(OneInference, TheRandomPOfMeansIsThatOfThePlainPermutationTest) {
  const Numbers x = lognormal(300, 1);
  const Numbers g = repeated({0, 1, 0, 1}, {90, 60, 60, 90});
  const Texts s = runs(300, 150);
  const Texts c = runs(300, 3);
  for (Options options : {Options{}, {.strata = {"s"}}, {.cluster = "c"}, {.effect = "ratio"}}) {
    options.by = "g";
    options.seed = 1;
    const Data data = {{"x", x}, {"g", g}, {"s", s}, {"c", c}};
    const restrap::Test shared = *compare(data, "mean(x)", options).results[0].test;
    options.interval = {"none"};
    const restrap::Test plain = *compare(data, "mean(x)", options).results[0].test;
    EXPECT_EQ((Numbers{shared.p, shared.p_less}), (Numbers{plain.p, plain.p_less}));
    EXPECT_TRUE(near(shared.statistic, plain.statistic));
  }
}

TEST(OneInference, PAndTheIntervalFallOnTheSameSide) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const Numbers a = lognormal(30, seed);
    const Numbers b = affine(lognormal(seed % 2 == 0 ? 30 : 41, seed + 100), 1.6, 0);
    const Options quick{.resamples = 300, .seed = seed};
    for (const char* formula : {"mean", "median", "sd", "iqr", "gini", "geomean", "sum"})
      EXPECT_TRUE(agrees(between(a, b, formula, quick))) << formula << seed;
    for (const char* effect : {"percent", "hedges-g", "cliffs-delta"})
      EXPECT_TRUE(agrees(between(a, b, "mean", {.effect = effect, .resamples = 300})))
          << effect << seed;
    const Numbers y = plus(affine(a, 0.3, 0), normal(30, seed + 200));
    for (const char* formula :
         {"mean(y)", "cor(x, y)", "kendall(x, y)", "slope(y, x)", "cov(x, y)"})
      EXPECT_TRUE(agrees(test({{"x", a}, {"y", y}}, formula, quick).results[0])) << formula << seed;
  }
}

TEST(OneInference, TooFewArrangementsLeaveAnExactPBesideStudentsInterval) {
  const Record record = compare_tables(Numbers{1, 2, 4}, Numbers{11, 13, 14});
  const Result& result = record.results[0];
  EXPECT_EQ(result.test->p, 0.1);
  EXPECT_TRUE(near(result.intervals[0].low, result.classical->low));
  EXPECT_TRUE(mentions(result.intervals[0].reason, {"normality"}));
  EXPECT_TRUE(mentions(record.notes.at(0), {"few arrangements"}));
}

TEST(OneInference, WhereOneInAHundredBuysTheIntervalStillCovers) {
  int misses = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Numbers revenue = lognormal(2000, seed);
    const Numbers chance = uniform(2000, seed + 1000);
    for (size_t row = 0; row < 2000; ++row) revenue[row] *= chance[row] < 0.01 ? 1 : 0;
    const Interval interval =
        between({revenue.begin(), revenue.begin() + 1000}, {revenue.begin() + 1000, revenue.end()},
                "mean", {.resamples = 400})
            .intervals[0];
    misses += interval.low > 0 || interval.high < 0 ? 1 : 0;
  }
  EXPECT_NEAR(misses, 20, 13);
}

TEST(Correlation, OfWellBehavedPairsIsTestedAsPearsonWould) {
  const Numbers x = sequence(6);
  const Numbers y = {0.1, 0.9, 2.1, 2.9, 4.1, 4.9};
  const Result result = test({{"x", x}, {"y", y}}, "cor(x, y)").results[0];
  EXPECT_TRUE(near(result.test->p, result.classical->p, 1e-6));
  EXPECT_LT(test({{"x", x}, {"y", y}}, "cor(x, y)", {.method = "permute"}).results[0].test->p,
            0.005);
}

// The chances of perfect agreement are 2 / n!.
TEST(Correlation, PerfectRanksAreSignificantFromFivePairs) {
  for (const char* formula : {"spearman(x, y)", "kendall(x, y)"}) {
    const auto p = [&](size_t n) {
      const Numbers x = sequence(n);
      return test({{"x", x}, {"y", affine(x, 2, 0)}}, formula).results[0].test->p;
    };
    EXPECT_GT(p(4), 0.05) << formula;
    EXPECT_TRUE(near(p(5), 2.0 / 120, 0.3)) << formula;
  }
}

TEST(Auto, StaysInRangeAndAroundItsEstimate) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Numbers x = pareto(3 + seed % 5, 1, seed);
    for (const Result& result :
         ci(x, {"gini", "cv", "sd"}, {.resamples = 300, .seed = 1}).results) {
      const Interval& interval = result.intervals[0];
      EXPECT_TRUE(0 <= interval.low && interval.low <= result.estimate &&
                  result.estimate <= interval.high);
      EXPECT_TRUE(result.name != "gini" || interval.high <= 1);
    }
  }
}

TEST(Auto, KeepsItsMethodWhateverTheNumberOfResamples) {
  const auto spread = [](std::span<const double> x) { return sd_of(x); };
  for (const Numbers& x :
       {normal(4, 1), normal(5, 1), normal(300, 1), repeated({0, 3, 8}, {26, 3, 1})}) {
    const auto methods = [&](uint64_t resamples) {
      Texts all;
      for (const Result& result :
           ci(x, {"mean", "sd", spread}, {.resamples = resamples, .seed = 1}).results)
        all.push_back(result.intervals[0].method);
      return all;
    };
    for (const uint64_t resamples : {20, 200, 5000}) EXPECT_EQ(methods(resamples), methods(2500));
  }
}

TEST(Auto, CoversTheRankOfAMeanAmongCloseRivals) {
  const Statistic rank("rank", {"a", "b", "c", "d"}, [](Resample columns) {
    const double own = mean_of(columns[0]);
    return 1.0 + std::ranges::count_if(columns, [&](auto other) { return mean_of(other) > own; });
  });
  int covered = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const auto column = [&](int place, double mean) {
      return affine(normal(25, 4 * seed + place), 1, mean);
    };
    const Interval interval = ci({{"a", column(0, 0)},
                                  {"b", column(1, 0.15)},
                                  {"c", column(2, -0.1)},
                                  {"d", column(3, 0.3)}},
                                 rank, {.resamples = 2048, .seed = 1})
                                  .results[0]
                                  .intervals[0];
    covered += interval.low <= 3 && 3 <= interval.high ? 1 : 0;
  }
  EXPECT_GE(covered, 186);
}

TEST(Auto, ADenominatorThatIsOftenZeroLeavesTheUpperEndOpen) {
  const Numbers bottom = repeated({0, 1}, {18, 2});
  const Result result =
      ci({{"a", lognormal(20, 1)}, {"b", bottom}}, "sum(a) / sum(b)", {.seed = 1}).results[0];
  EXPECT_GT(result.intervals[0].low, 0);
  EXPECT_EQ(result.intervals[0].high, HUGE_VAL);
  EXPECT_EQ(result.undefined, 0U);
}

TEST(Inversion, OfTiedRanksHoldsTheShiftThatIsNotRejected) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const Options options{
        .interval = {"inversion"}, .test_stat = "rank", .no_exact = true, .resamples = 1000};
    const Interval interval =
        between(integers(200, 5, seed), integers(200, 5, seed + 9), "mean", options).intervals[0];
    EXPECT_TRUE(interval.low <= 0 && 0 <= interval.high);
  }
}

TEST(NegativeReference, TailsAndAdjustedPFollowTheEffect) {
  const Numbers x = plus(repeated({-10, -20, -30}, {8, 8, 8}), normal(24, 1));
  const Texts g = runs(24, 8);
  for (const char* formula : {"mean(x)", "median(x)", "trimmed_mean(x, 0.2)"}) {
    for (const auto& [effect, side, value] :
         {std::tuple("ratio", "greater", 2), {"percent", "less", -100}}) {
      const Options options{
          .by = "g", .alternative = side, .effect = effect, .resamples = 2000, .seed = 1};
      const Result result = compare({{"x", x}, {"g", g}}, formula, options).results[0];
      EXPECT_TRUE(near(result.estimate, value, 0.2));
      EXPECT_LT(result.test->p_maxt, 0.02) << formula << effect;
    }
  }
}

TEST(CliffsDelta, KeepsItsPairs) {
  const Numbers before = affine(normal(15, 1), 10, 50);
  const Numbers after = plus(before, affine(normal(15, 2), 1, 4));
  const Numbers id = sequence(15);
  const Result result =
      compare_tables({{"x", before}, {"id", id}}, {{"x", after}, {"id", id}}, "mean(x)",
                     {.paired = "id", .effect = "cliffs-delta", .seed = 1})
          .results[0];
  EXPECT_LT(result.test->p, 0.01);
  EXPECT_GT(between(before, after, "mean", {.effect = "cliffs-delta"}).test->p, 0.1);
}

TEST(Extremes, KeepTheirGuardWhenClustersSpanTheGroups) {
  const Numbers x = exponential(120, 1);
  const Record record = compare({{"x", x}, {"g", integers(120, 2, 2)}, {"u", runs(120, 4)}},
                                "p99(x)", {.by = "g", .cluster = "u", .resamples = 500, .seed = 1});
  EXPECT_TRUE(warns(record, "extreme"));
  EXPECT_EQ(record.results[0].intervals[0].high, HUGE_VAL);
}

}  // namespace
}  // namespace restrap::testing
