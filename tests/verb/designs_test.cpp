#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

double width_of(const Interval& interval) { return interval.high - interval.low; }

TEST(DesignClusters, EqualClustersActAsTheirMeans) {
  const Numbers x = lognormal(60, 1);
  Numbers means;
  for (size_t first = 0; first < 60; first += 4)
    means.push_back(mean_of(std::span(x).subspan(first, 4)));
  Options options = {
      .interval = {"t", "percentile", "bca", "studentized", "double"}, .resamples = 300, .seed = 1};
  const Result plain = ci(means, {}, options).results[0];
  options.cluster = "c";
  const Result clustered = ci({{"x", x}, {"c", runs(60, 4)}}, {}, options).results[0];
  EXPECT_EQ(clustered.n, 60U);
  for (const Interval& each : plain.intervals) {
    EXPECT_TRUE(near(clustered.interval(each.name).low, each.low)) << each.name;
    EXPECT_TRUE(near(clustered.interval(each.name).high, each.high)) << each.name;
  }
}

TEST(DesignClusters, AreResampledWithinTheirStrata) {
  const Numbers x = {1, 2, 4, 100, 300, 700};
  const Texts c = {"a", "a", "b", "c", "d", "d"};
  Numbers outcomes;
  each_sequence(4, 2, [&](const Picks& drawn) {
    outcomes.push_back(
        sum_of(picked({3, 4, 100, 1000}, {drawn[0], drawn[1], 2 + drawn[2], 2 + drawn[3]})));
  });
  const Options options = {.strata = {"s"}, .cluster = "c", .seed = 1};
  const Record record = ci({{"x", x}, {"c", c}, {"s", runs(6, 3)}}, "sum", options);
  EXPECT_TRUE(follows(record.results[0].replicates, outcomes));
}

TEST(DesignStrata, OnlyTheSpreadWithinThemCounts) {
  Numbers x = normal(200, 1);
  for (size_t row = 190; row < 200; ++row) x[row] += 20;
  const Texts s = runs(200, 190);
  const Data data = {{"x", x}, {"s", s}};
  const double se = std::sqrt(190 * variance_of(std::span(x).first(190)) +
                              10 * variance_of(std::span(x).last(10))) /
                    200;
  const Record record = ci(data, {}, {.strata = {"s"}, .interval = {"auto", "t"}, .seed = 1});
  EXPECT_TRUE(record.warnings.empty()) << warnings_text(record);
  EXPECT_TRUE(near(width_of(record.results[0].interval("t")), 2 * 1.9720175 * se, 1e-7));
  const Record subsampled = ci(data, {}, {.strata = {"s"}, .subsample = 20, .seed = 1});
  for (const Record* each : {&record, &subsampled}) {
    EXPECT_NEAR(each->results[0].intervals[0].low, mean_of(x) - 2 * se, se / 2);
    EXPECT_NEAR(each->results[0].intervals[0].high, mean_of(x) + 2 * se, se / 2);
  }
}

TEST(DesignStrata, SeveralColumnsAreCrossed) {
  const Numbers x = {1, 2, 3, 4, 1, 2, 3, 4};
  const Numbers a = {0, 0, 1, 1, 0, 0, 1, 1};
  const Numbers b = {0, 1, 0, 1, 0, 1, 0, 1};
  const Data data = {{"x", x}, {"a", a}, {"b", b}};
  EXPECT_EQ(ci(data, "mean(x)", {.strata = {"a", "b"}}).results[0].se, 0);
  EXPECT_GT(ci(data, "mean(x)", {.strata = {"a"}}).results[0].se, 0);
}

// Resamples of pairs have half the variance that they should.
TEST(DesignStrata, SmallOnesDoNotShortenTheDefaultInterval) {
  const Numbers x = normal(400, 1);
  const Options options = {.strata = {"s"}, .interval = {"auto", "percentile"}, .seed = 1};
  for (const Result& result :
       ci({{"x", x}, {"s", runs(400, 2)}}, {"mean", "mean - median"}, options).results) {
    EXPECT_TRUE(near(width_of(result.intervals[0]) / width_of(result.intervals[1]), 1.42, 0.15))
        << result.name;
  }
}

TEST(DesignCounts, MayBeFarTooManyToExpand) {
  const Numbers x = {1, 3};
  const Numbers k = {3e12, 1e12};
  const Record record = ci({{"x", x}, {"k", k}}, {"mean", "p90"}, {.counts = "k", .seed = 1});
  EXPECT_EQ(record.results[0].n, 4'000'000'000'000U);
  EXPECT_TRUE(has_moments(record.results[0].replicates, 1.5, 0.75 / 4e12));
  EXPECT_EQ(record.results[1].intervals[0].low, 3);
  EXPECT_REFUSED(ci({{"x", x}, {"k", k}}, "median", {.counts = "k", .interval = {"t"}}), "limit");
  EXPECT_REFUSED(ci({{"x", x}, {"k", k}}, mean_of, {.counts = "k"}), "limit");
}

// The long-run variance of AR(1) data is (1 + phi) / (1 - phi) times its variance.
TEST(DesignBlocks, EveryKindFindsTheLongRunVariance) {
  const Numbers x = autoregressive(20'000, 0.6, 1);
  const double se = std::sqrt(4.0 / 20'000);
  for (const char* block : {"stationary", "circular", "moving", "circular:60"}) {
    const Options options = {.block = block,
                             .interval = {"percentile", "t", "bca", "studentized", "auto"},
                             .resamples = 2000,
                             .seed = 1};
    const Record record = ci(x, {}, options);
    EXPECT_FALSE(warns(record, "dependence"));
    for (const Interval& each : record.results[0].intervals) {
      EXPECT_TRUE(near(width_of(each), 2 * 1.96 * se, 0.13)) << block << " " << each.name;
    }
  }
}

TEST(DesignBlocks, TimeMayBeDatesInAnyOrder) {
  const Numbers x = {5, 1, 9, 2, 7, 4};
  const Texts dates = {"2024-02-29", "2023-12-31", "2024-10-02",
                       "2024-01-01", "2024-03-01", "2024-02-09"};
  Options options = {.block = "circular:2", .seed = 1};
  const Numbers in_order = ci(Numbers{1, 2, 4, 5, 7, 9}, {}, options).results[0].replicates;
  options.time = "t";
  EXPECT_TRUE(ci({{"x", x}, {"t", dates}}, {}, options).results[0].replicates == in_order);
}

TEST(DesignBlocks, AutocorrelationHasBartlettsError) {
  const Numbers x = autoregressive(3000, 0.5, 1);
  const Options options = {.block = "circular:60", .resamples = 500, .seed = 1};
  const Result result = ci(x, "autocor(x, 1)", options).results[0];
  EXPECT_TRUE(near(result.se, std::sqrt(0.75 / 3000), 0.25));
  EXPECT_LT(result.intervals[0].low, result.estimate);
  EXPECT_GT(result.intervals[0].high, result.estimate);
}

TEST(DesignSubsamples, SpeakForTheWholeSample) {
  const Numbers x = normal(400, 1);
  const double se = sd_of(x) / 20;
  for (const uint64_t size : {40, 300}) {
    const Record record = ci(x, {"mean", "sum", "count"}, {.subsample = size, .seed = 1});
    const Result& mean = record.results[0];
    EXPECT_TRUE(near(mean.se, se, 0.03)) << size;
    EXPECT_TRUE(near(width_of(mean.intervals[0]), 2 * 1.97 * se, 0.06)) << size;
    EXPECT_TRUE(near(record.results[1].se, 400 * mean.se));
    EXPECT_TRUE(near(record.results[1].intervals[0].low, 400 * mean.intervals[0].low));
    EXPECT_TRUE(near(record.results[2].intervals[0].low, 400));
  }
}

TEST(DesignWarnings, ADesignThatHidesUncertaintySaysSo) {
  EXPECT_TRUE(warns(ci(kSmallX, {}, {.block = "circular:12"}), "small-sample"));
  EXPECT_FALSE(warns(ci(kSmallX, {}, {.block = "circular:3"}), "small-sample"));
  const Record lone = ci({{"x", kSmallX}, {"s", runs(13, 6)}}, {}, {.strata = {"s"}});
  EXPECT_TRUE(mentions(warns(lone, "small-sample").message(), {"1 of 3 strata"}));
}

TEST(DesignWarnings, WhatWasResampledIsShownAsItWas) {
  const Numbers x = autoregressive(120, 0.7, 1);
  const Options timed = {.time = "t", .interval = {"auto", "percentile"}};
  EXPECT_TRUE(mentions(to_text(ci({{"x", x}, {"t", sequence(120)}}, {}, timed)),
                       {"circular", "stationary"}));
  const Options stratified = {.strata = {"s"}, .subsample = 5};
  EXPECT_TRUE(mentions(to_text(ci({{"x", x}, {"s", runs(120, 20)}}, {}, stratified)),
                       {"subsamples of 12"}));
  const Options counted = {.counts = "k", .subsample = 30};
  EXPECT_TRUE(mentions(to_text(ci({{"x", kSmallX}, {"k", Numbers(13, 9)}}, {}, counted)),
                       {"subsamples of 30"}));
}

TEST(DesignErrors, NameTheNumbers) {
  const Texts one = runs(13, 13);
  const Texts each = runs(13, 1);
  const Texts pairs = runs(13, 2);
  const Texts triples = runs(13, 3);
  const Data data = {
      {"x", kSmallX}, {"one", one}, {"each", each}, {"pairs", pairs}, {"triples", triples}};
  EXPECT_REFUSED(ci(data, {}, {.block = "circular:13"}), "13", "block");
  EXPECT_REFUSED(ci(data, {}, {.block = "moving:2.5"}), "2.5", "whole");
  EXPECT_REFUSED(ci(data, {}, {.block = "stationary:0"}), "0", "1 or more");
  EXPECT_REFUSED(ci(data, {}, {.block = "circle"}), "circular");
  EXPECT_REFUSED(ci(data, {}, {.block = "moving", .independent = true}), "--independent");
  EXPECT_REFUSED(ci(data, {}, {.cluster = "one"}), "1 cluster");
  EXPECT_REFUSED(ci(data, {}, {.strata = {"each"}}), "13 strata");
  EXPECT_REFUSED(ci(data, {}, {.strata = {"triples"}, .cluster = "pairs"}), "g1", "strata");
  EXPECT_REFUSED(ci(data, {}, {.time = "pairs"}), "g0");
  EXPECT_REFUSED(ci(data, {}, {.subsample = 13}), "--subsample", "13");
  EXPECT_REFUSED(ci(data, {}, {.subsample = 1}), "--subsample");
  EXPECT_REFUSED(ci(data, {}, {.subsample = 5, .interval = {"bca"}}), "bca");
  EXPECT_REFUSED(ci(data, "autocor(x, 1)"), "--block");
}

TEST(DesignErrors, ACountIsAWholeNumberOfRows) {
  const auto counted = [](const Numbers& counts) {
    return ci({{"x", sequence(3)}, {"k", counts}}, {}, {.counts = "k"});
  };
  EXPECT_REFUSED(counted({2, -3, 1}), "-3", "row 2");
  EXPECT_REFUSED(counted({2, 1, 0.5}), "0.5", "weighted_mean");
  EXPECT_REFUSED(counted({0, 0, 0}), "0");
  EXPECT_REFUSED(counted({1e300, 1, 1}), "limit");
}

}  // namespace
}  // namespace restrap::testing
