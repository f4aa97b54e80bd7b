#include <atomic>
#include <cmath>
#include <future>
#include <thread>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

using Drawn = std::span<const double>;

TEST(ApiData, AnyContiguousNumbersWillDo) {
  const std::array<double, 4> values = {1, 2, 3, 10};
  EXPECT_EQ(ci(values).results[0].estimate, 4);
  EXPECT_EQ(ci(std::span(values).first(3)).results[0].estimate, 2);
  EXPECT_REFUSED(ci({{"a", values}, {"b", kSmallX}}, "cor(a, b)"), "4", "13");
  EXPECT_REFUSED(ci(values).results[0].interval("bca"), "bca");
  EXPECT_TRUE(ci(values, {}, {.keep_replicates = false}).results[0].replicates.empty());
}

TEST(ApiFunctions, ALambdaGetsTheBootstrapOfItsFormula) {
  const Options options = {
      .interval = {"t", "bca", "studentized", "auto"}, .resamples = 4000, .seed = 1};
  const Result ours = ci(
                          kSmallX, [](Drawn x) { return mean_of(x); }, options)
                          .results[0];
  const Result formula = ci(kSmallX, "mean", options).results[0];
  EXPECT_TRUE(same_distribution(ours.replicates, formula.replicates));
  for (const char* name : {"t", "bca", "studentized"}) {
    const Interval& expected = formula.interval(name);
    EXPECT_NEAR(ours.interval(name).high, expected.high, 1e-9 + 6 * expected.high_error) << name;
  }
  EXPECT_GT(ours.interval("auto").high, ours.interval("bca").high);
}

TEST(ApiFunctions, NamedColumnsArriveInOrderWithTheirRowsTogether) {
  const Numbers doubled = affine(kSmallX, 2, 0);
  const Statistic ratio("ratio", {"b", "a"},
                        [](Resample columns) { return sum_of(columns[0]) / sum_of(columns[1]); });
  const Result result = ci({{"a", kSmallX}, {"b", doubled}}, ratio, {.resamples = 100}).results[0];
  EXPECT_EQ(result.name, "ratio");
  EXPECT_EQ(result.replicates, Numbers(100, 2));
}

TEST(ApiFunctions, NaNIsLeftOutAndInfinityKeepsItsRank) {
  const auto result_with = [](double beyond) {
    const auto picky = [&](Drawn x) { return mean_of(x) > 7 ? beyond : mean_of(x); };
    const Record record = ci(kSmallX, picky, {.resamples = 1000, .seed = 1});
    EXPECT_TRUE(warns(record, "undefined"));
    return record.results[0];
  };
  EXPECT_GT(result_with(std::nan("")).undefined, 50U);
  EXPECT_LE(result_with(std::nan("")).intervals[0].high, 7);
  EXPECT_EQ(result_with(HUGE_VAL).undefined, 0U);
  EXPECT_EQ(result_with(HUGE_VAL).intervals[0].high, HUGE_VAL);
}

TEST(ApiFunctions, RunOnTheCallersThreadUnlessAskedOtherwise) {
  std::atomic<int> elsewhere = 0;
  const auto watched = [&, caller = std::this_thread::get_id()](Drawn x) {
    elsewhere += std::this_thread::get_id() == caller ? 0 : 1;
    return mean_of(x);
  };
  const Record alone = ci(kSmallX, watched, {.seed = 1});
  EXPECT_EQ(elsewhere, 0);
  EXPECT_EQ(to_json(ci(kSmallX, watched, {.seed = 1, .threads = 3})), to_json(alone));
}

TEST(ApiFunctions, AnExceptionReachesTheCallerAndEndsTheRun) {
  for (const uint64_t threads : {1, 3}) {
    std::atomic<int> calls = 0;
    const auto failing = [&](Drawn x) {
      if (++calls >= 500) throw std::domain_error("mine");
      return x[0];
    };
    EXPECT_THROW(ci(kSmallX, failing, {.threads = threads}), std::domain_error);
    EXPECT_LT(calls, 510);
  }
}

TEST(ApiControl, AStopTokenCancels) {
  for (const uint64_t threads : {1, 3}) {
    std::stop_source source;
    std::atomic<int> calls_after = 0;
    std::atomic<int> calls = 0;
    const auto stopping = [&](Drawn x) {
      if (++calls == 500) source.request_stop();
      calls_after += source.stop_requested() ? 1 : 0;
      return x[0];
    };
    const Options options = {.threads = threads, .stop = source.get_token()};
    EXPECT_THROW(ci(kSmallX, stopping, options), Cancelled);
    EXPECT_LE(calls_after, threads);
    EXPECT_THROW(ci(kSmallX, "mean", options), Cancelled);
    EXPECT_THROW(jackknife(kSmallX, "median", options), Cancelled);
  }
}

// The run is far too long to finish, so it ends only through the callback's exception.
TEST(ApiControl, ProgressRisesOnTheCallersThreadAndMayThrow) {
  Numbers shares;
  Options options = {.resamples = 5'000'000, .threads = 3};
  options.progress = [&, caller = std::this_thread::get_id()](double share) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_GE(share, shares.empty() ? 0 : shares.back());
    shares.push_back(share);
    if (shares.size() >= 3 && share > 0) throw std::domain_error("enough");
  };
  EXPECT_THROW(ci(normal(50'000, 1), "mean", options), std::domain_error);
  EXPECT_LT(shares.back(), 1);
}

TEST(ApiControl, VerbsMayRunAtOnce) {
  const Numbers x = lognormal(500, 1);
  const auto run = [&] {
    return to_json(ci(x, {"mean", "median", "gini"}, {.resamples = 1000, .seed = 1}));
  };
  auto first = std::async(std::launch::async, run);
  auto second = std::async(std::launch::async, run);
  const std::string expected = run();
  EXPECT_EQ(first.get(), expected);
  EXPECT_EQ(second.get(), expected);
}

}  // namespace
}  // namespace restrap::testing
