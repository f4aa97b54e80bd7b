#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

// Every route and every kind of interval, on enough work for threads to start.
std::string varied_runs(uint64_t threads) {
  static const Numbers x = lognormal(9000, 1);
  static const Numbers y = plus(x, uniform(9000, 2));
  static const Numbers g = integers(9000, 90, 3);
  static const Numbers k = integers(9000, 4, 4);
  std::string bytes;
  const auto run = [&](size_t rows, const Statistics& statistics, Options options) {
    options.resamples = options.resamples.value_or(700);
    options.seed = 5;
    options.threads = threads;
    const auto first = [&](const Numbers& values) { return std::span(values).first(rows); };
    const Record record = ci({{"x", first(x)}, {"y", first(y)}, {"g", first(g)}, {"k", first(k)}},
                             statistics, options);
    bytes += to_json(record) + replicates_csv(record);
  };
  const Statistics mixed = {"mean(x)", "cor(x, y)", "p90(x)", "trimmed_mean(x, 0.1)"};
  run(9000, {"sd(x)", "iqr(x)", "mean(k)"}, {.interval = {"auto", "bca"}});
  run(5, {"mean(x)", "spearman(x, y)"}, {.interval = {"all"}, .resamples = 70});
  run(300, mixed, {});
  run(300, mixed, {.strata = {"k"}});
  run(300, mixed, {.cluster = "g"});
  run(300, mixed, {.counts = "k"});
  run(300, mixed, {.block = "stationary"});
  run(300, mixed, {.subsample = 30});
  run(2000, "mean(x)", {.by = "g", .resamples = 100});
  return bytes;
}

TEST(CiInvariance, TheSameBytesOnAnyNumberOfThreads) {
  const std::string alone = varied_runs(1);
  for (const uint64_t threads : {2, 7}) EXPECT_TRUE(varied_runs(threads) == alone) << threads;
}

TEST(CiInvariance, TheSameBytesOnEveryInstructionSetThatFuses) {
  const std::string best = varied_runs(1);
  on_each_target([&] { EXPECT_TRUE(varied_runs(1) == best); }, Targets::fused);
}

TEST(CiInvariance, TheOtherInstructionSetsAgreeToRounding) {
  const Numbers x = lognormal(600, 1);
  const auto drawn = [&] {
    return ci(x, "sd", {.resamples = 200, .seed = 1}).results[0].replicates;
  };
  const Numbers best = drawn();
  on_each_target([&] { EXPECT_TRUE(all_near(drawn(), best, 1e-13)); });
}

TEST(CiInvariance, NeighbouringSeedsAndGroupsShareNoReplicates) {
  const Numbers once = normal(60, 1);
  Numbers x = once;
  x.insert(x.end(), once.begin(), once.end());
  const Texts groups = runs(120, 60);
  for (const char* formula : {"mean(x)", "trimmed_mean(x, 0.1)"}) {
    Numbers all;
    for (uint64_t seed = 0; seed < 4; ++seed) {
      const Options options = {.by = "g", .resamples = 1000, .seed = seed};
      for (const Result& result : ci({{"x", x}, {"g", groups}}, formula, options).results) {
        all.insert(all.end(), result.replicates.begin(), result.replicates.end());
      }
    }
    std::sort(all.begin(), all.end());
    EXPECT_EQ(std::unique(all.begin(), all.end()) - all.begin(), 8000) << formula;
  }
}

TEST(CiInvariance, AskingForMoreNeverChangesWhatWasThere) {
  const Numbers x = lognormal(70, 1);
  for (const char* formula : {"mean", "median", "gini"}) {
    const Options few = {.interval = {"percentile"}, .resamples = 100, .seed = 1};
    const Options more = {.interval = {"bca", "studentized"}, .resamples = 300, .seed = 1};
    Numbers longer = ci(x, {"kurtosis", formula, "p90"}, more).results[1].replicates;
    longer.resize(100);
    EXPECT_EQ(ci(x, formula, few).results[0].replicates, longer) << formula;
  }
}

// The estimate and every interval's ends less `shift`, then the standard error and the bias.
Numbers figures(const Numbers& x, const char* formula, double shift) {
  static const Numbers y = exponential(x.size(), 7);
  const Options options = {
      .independent = true, .interval = {"all"}, .level = 0.6, .resamples = 40, .seed = 1};
  const Result result = ci({{"x", x}, {"y", y}}, formula, options).results[0];
  const Result left_out = jackknife({{"x", x}, {"y", y}}, formula).results[0];
  Numbers all = {result.estimate - shift, result.se, result.bias, left_out.se, left_out.bias};
  for (const Interval& each : result.intervals)
    all.insert(all.end(), {each.low - shift, each.high - shift});
  return all;
}

TEST(CiInvariance, RescalingTheDataRescalesEveryFigure) {
  const Numbers x = lognormal(14, 1);
  for (const Textbook& aggregate : textbook_aggregates()) {
    const Numbers plain = figures(x, aggregate.formula, 0);
    for (const double scale : {1e9, 1e-150, 1e150}) {
      EXPECT_TRUE(all_near(figures(affine(x, scale, 0), aggregate.formula, 0),
                           affine(plain, std::pow(scale, aggregate.power), 0)))
          << aggregate.formula << " at " << scale;
    }
  }
}

// The values keep all their digits when shifted, but an answer near 1e9 has only seven decimals.
TEST(CiInvariance, ShiftingTheDataShiftsEveryFigure) {
  const Numbers far = affine(lognormal(14, 1), 1, 1e9);
  for (const Textbook& aggregate : textbook_aggregates()) {
    if (aggregate.shift == Textbook::Shift::other) continue;
    const double shift = aggregate.shift == Textbook::Shift::follows ? 1e9 : 0;
    EXPECT_TRUE(all_near(figures(far, aggregate.formula, shift),
                         figures(affine(far, 1, -1e9), aggregate.formula, 0), 1e-5))
        << aggregate.formula;
  }
}

}  // namespace
}  // namespace restrap::testing
