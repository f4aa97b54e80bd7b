#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

TEST(CiDefaults, AreTheMeanAnAutomaticIntervalAndAFreshSeed) {
  const Record record = ci(kSmallX);
  const Result& result = record.results.at(0);
  EXPECT_EQ(record.command, "ci");
  EXPECT_EQ(record.resamples, 10'000U);
  EXPECT_TRUE(record.warnings.empty());
  EXPECT_EQ(result.name, "mean");
  EXPECT_EQ(result.n, 13U);
  EXPECT_EQ(result.interval("auto").level, 0.95);
  EXPECT_EQ(to_json(ci(kSmallX, {}, {.seed = record.seed})), to_json(record));
  EXPECT_NE(ci(kSmallX).seed, record.seed);
}

TEST(CiDefaults, AHighLevelKeeps250ReplicatesInEachTail) {
  EXPECT_EQ(ci(kSmallX, {}, {.level = 0.9}).resamples, 10'000U);
  EXPECT_EQ(ci(kSmallX, {}, {.level = 0.99}).resamples, 50'000U);
  EXPECT_EQ(ci(kSmallX, {}, {.level = 0.99, .alternative = "less"}).resamples, 25'000U);
}

TEST(CiGroups, ResultsKeepTheOrderOfTheInput) {
  const Numbers x = {1, 10, 2, 20, 6, 60};
  const Texts g = {"z", "a", "z", "a", "z", "a"};
  const Record record = ci({{"x", x}, {"g", g}}, {"mean", "median"}, {.by = "g"});
  std::string labels;
  Numbers estimates;
  for (const Result& result : record.results) {
    labels += result.name + " " + result.group.value_or("") + ", ";
    estimates.push_back(result.estimate);
  }
  EXPECT_EQ(labels, "mean z, mean a, median z, median a, ");
  EXPECT_EQ(estimates, (Numbers{3, 30, 2, 20}));
}

TEST(CiGroups, AGroupOfOneRowKeepsItsEstimateAndSpoilsNoOther) {
  const Texts g = runs(13, 12);
  const Record record = ci({{"x", kSmallX}, {"g", g}}, "mean", {.by = "g"});
  EXPECT_EQ(record.results[0].intervals.size(), 1U);
  EXPECT_EQ(record.results[1].estimate, 3.3);
  EXPECT_TRUE(record.results[1].intervals.empty());
  EXPECT_TRUE(mentions(warns(record, "small-sample").message(), {"g1"}));
}

TEST(CiEdges, ConstantDataGivesAPointAndSaysSo) {
  for (const double value : {0.1, 1.0 / 3, 7e-200}) {
    for (const char* formula : {"mean", "median", "sd", "max", "mad", "trimmed_mean(x, 0.1)"}) {
      const Record record = ci(Numbers(12, value), formula, {.interval = {"all"}, .resamples = 20});
      const Result& result = record.results[0];
      SCOPED_TRACE(formula);
      EXPECT_TRUE(result.estimate == value || result.estimate == 0);
      EXPECT_EQ(result.se, 0);
      EXPECT_TRUE(warns(record, "degenerate"));
      for (const Interval& each : result.intervals) {
        EXPECT_EQ((Numbers{each.low, each.high}), Numbers(2, result.estimate)) << each.name;
      }
    }
  }
}

TEST(CiEdges, TiesAndTinySamplesNeverGiveASilentNaN) {
  const std::vector<std::pair<Numbers, Numbers>> awkward = {
      {{1, 2}, {5, 3}}, {{1, 1, 4}, {2, 3, 3}}, {{3, 3, 3, 3, 3, 3, 9}, {1, 2, 1, 2, 1, 2, 1}}};
  const Options options = {
      .interval = {"auto", "percentile", "basic", "normal", "t", "bca", "studentized"},
      .resamples = 500,
      .seed = 1};
  for (const auto& [x, y] : awkward) {
    for (const Textbook& aggregate : textbook_aggregates()) {
      const Record record = ci({{"x", x}, {"y", y}}, aggregate.formula, options);
      const Result& result = record.results[0];
      SCOPED_TRACE(std::string(aggregate.formula) + " of " + std::to_string(x.size()));
      EXPECT_TRUE(std::isfinite(result.se));
      EXPECT_EQ(result.undefined > 0, static_cast<bool>(warns(record, "undefined")));
      for (const Interval& each : result.intervals) EXPECT_LE(each.low, each.high) << each.name;
    }
  }
}

TEST(CiEdges, TooLittleDataIsAnError) {
  EXPECT_REFUSED(ci(Numbers{4.2}), "1 row");
  EXPECT_REFUSED(ci(Numbers{}), "no");
  EXPECT_REFUSED(ci(Numbers{NAN, NAN}), "row");
  EXPECT_REFUSED(ci(Numbers{2, 2, 2}, "skewness"), "skewness", "no value");
  EXPECT_REFUSED(ci(Numbers{1, 2, HUGE_VAL}), "inf", "row 3");
}

TEST(CiWarnings, UndefinedResamplesAreCountedAndLeftOut) {
  const Numbers x = {1, 1, 1, 2, 3};
  const Numbers y = {2, 4, 3, 5, 9};
  const Record record =
      ci({{"x", x}, {"y", y}}, "cor(x, y)", {.interval = {"percentile"}, .seed = 1});
  const Result& result = record.results[0];
  Numbers defined = result.replicates;
  EXPECT_EQ(std::erase_if(defined, [](double r) { return std::isnan(r); }), result.undefined);
  EXPECT_TRUE(fits(Numbers{1.0 * result.undefined, 1.0 * defined.size()}, Numbers{245, 2880}));
  EXPECT_TRUE(near(result.se, sd_of(defined)));
  EXPECT_TRUE(near(result.intervals[0].low, quantile_of(defined, 0.025)));
  EXPECT_TRUE(warns(record, "undefined"));
}

TEST(CiWarnings, AMissingValueDropsItsRowOnlyWhereItIsUsed) {
  const Numbers x = {10, NAN, 30, 40, 50};
  const Numbers y = {11, 22, 33, NAN, 52};
  const Data data = {{"x", x}, {"y", y}};
  const Record record = ci(data, {"mean(y - x)", "mean(x)"});
  EXPECT_EQ(record.results[0].n, 3U);
  EXPECT_EQ(record.results[0].estimate, 2);
  EXPECT_EQ(record.results[1].estimate, 32.5);
  EXPECT_TRUE(mentions(warns(record, "missing").message(), {"2 of 5"}));
  EXPECT_REFUSED(ci(data, "mean(y)", {.missing = "error"}), "row 4");
}

TEST(CiWarnings, EachStartsAtItsStatedThreshold) {
  EXPECT_TRUE(warns(ci(normal(9, 1)), "small-sample"));
  EXPECT_FALSE(warns(ci(normal(10, 1)), "small-sample"));
  const auto resampled = [](uint64_t count) {
    return ci(kSmallX, {}, {.interval = {"percentile"}, .resamples = count});
  };
  EXPECT_TRUE(warns(resampled(999), "resolution"));
  EXPECT_FALSE(warns(resampled(1000), "resolution"));
  const auto clustered = [](size_t clusters) {
    return ci({{"x", normal(2 * clusters, 1)}, {"c", runs(2 * clusters, 2)}}, {}, {.cluster = "c"});
  };
  EXPECT_TRUE(warns(clustered(19), "few-clusters"));
  EXPECT_FALSE(warns(clustered(20), "few-clusters"));
  EXPECT_TRUE(warns(ci(normal(500, 1), "min", {.interval = {"percentile"}}), "extreme"));
}

TEST(CiOptions, ABadValueIsNamedWithWhatWasProbablyMeant) {
  EXPECT_REFUSED(ci(kSmallX, {}, {.level = 95}), "--level", "0.95");
  EXPECT_REFUSED(ci(kSmallX, {}, {.level = NAN}), "--level");
  EXPECT_REFUSED(ci(kSmallX, {}, {.level = 1 - 1e-12}), "--level", "limit");
  EXPECT_REFUSED(ci(kSmallX, {}, {.interval = {"percentil"}}), "'percentile'");
  EXPECT_REFUSED(ci(kSmallX, {}, {.interval = {"none", "bca"}}), "none");
  EXPECT_REFUSED(ci(kSmallX, {}, {.alternative = "bigger"}), "greater");
  EXPECT_REFUSED(ci(kSmallX, {}, {.resamples = 0}), "--resamples");
  EXPECT_REFUSED(ci(kSmallX, {}, {.resamples = UINT64_MAX}), "--resamples");
  EXPECT_REFUSED(ci(kSmallX, {}, {.threads = 0}), "--threads");
  EXPECT_REFUSED(ci(kSmallX, {}, {.by = "group"}), "group");
}

TEST(CiOptions, OneThatDoesNotApplyIsAnError) {
  EXPECT_REFUSED(ci(kSmallX, {}, {.null = 0}), "--null", "ci");
  EXPECT_REFUSED(ci(kSmallX, {}, {.exact = true}), "--exact");
  EXPECT_REFUSED(jackknife(kSmallX, {}, {.resamples = 100}), "--resamples", "jackknife");
  EXPECT_NO_THROW(jackknife(kSmallX, {}, {.seed = 1, .threads = 2}));
}

}  // namespace
}  // namespace restrap::testing
