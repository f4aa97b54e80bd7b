#include <algorithm>

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

// The mean and the maximum of each resample, or only the first `width` of them.
struct Summaries {
  size_t width;
  size_t& calls;
  size_t& resamples_seen;

  void operator()(const Resamples& resamples, std::span<double> values) const {
    ++calls;
    resamples_seen += resamples.count;
    for (size_t index = 0; index < resamples.count; ++index) {
      const auto one = resamples.columns[0].subspan(index * resamples.rows, resamples.rows);
      values[index * width] = mean_of(one);
      if (width == 2) values[index * width + 1] = std::ranges::max(one);
    }
  }
};

// With standard errors a function takes the general route, which draws the same rows.
TEST(CallbackRoute, DrawsWhatTheGeneralRouteDraws) {
  const Numbers x = lognormal(30, 1);
  const Texts g = runs(30, 5);
  size_t calls = 0;
  size_t seen = 0;
  const Statistic mean("mean", {"x"}, Summaries{1, calls, seen});
  for (Options options : {Options{}, Options{.strata = {"g"}}, Options{.cluster = "g"},
                          Options{.block = "stationary:3"}}) {
    options.seed = 1;
    options.resamples = 70;
    options.interval = {"percentile"};
    const Record batched = ci({{"x", x}, {"g", g}}, mean, options);
    options.interval = {"studentized"};
    const Record general = ci({{"x", x}, {"g", g}}, mean, options);
    EXPECT_TRUE(all_near(batched.results[0].replicates, general.results[0].replicates));
  }
}

TEST(CallbackRoute, ChunksOfALargeSampleAreDrawnFairly) {
  const Numbers x = sequence(9000);
  const Record record = ci(x, [](std::span<const double> drawn) { return mean_of(drawn); },
                           {.interval = {"percentile"}, .resamples = 400, .seed = 1});
  EXPECT_TRUE(has_moments(record.results[0].replicates, mean_of(x), variance_of(x) / 9000));
}

TEST(CallbackRoute, ComponentsShareBatchedCalls) {
  const Numbers x = lognormal(50, 2);
  size_t calls = 0;
  size_t seen = 0;
  const Record record = ci(x, components({"mean", "max"}, {}, Summaries{2, calls, seen}),
                           {.interval = {"bca"}, .resamples = 640, .seed = 1});
  EXPECT_TRUE(near(record.results[0].estimate, mean_of(x)));
  EXPECT_EQ(record.results[1].estimate, std::ranges::max(x));
  EXPECT_EQ(seen, 1U + 640 + 50);
  EXPECT_EQ(calls, 1U + 10 + 1);
}

TEST(CallbackRoute, PermutesAsAFormulaDoes) {
  const Numbers a = normal(5, 3);
  const Numbers b = normal(6, 4);
  size_t calls = 0;
  size_t seen = 0;
  const Options options{.interval = {"none"}, .test_stat = "raw", .exact = true};
  const Statistic mean("mean", {}, Summaries{1, calls, seen});
  EXPECT_EQ(compare_tables(a, b, mean, options).results[0].test.value_or(restrap::Test()).p,
            compare_tables(a, b, "mean", options).results[0].test.value_or(restrap::Test()).p);
  EXPECT_GT(seen, 10 * calls);
}

}  // namespace
}  // namespace restrap::testing
