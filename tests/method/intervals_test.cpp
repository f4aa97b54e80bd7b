#include <algorithm>
#include <cmath>
#include <map>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

constexpr double kZ = 1.959963984540054;

TEST(CiIntervals, TheSimpleOnesAreFunctionsOfTheReplicates) {
  const Result result =
      ci(kSmallX, "sd", {.interval = {"percentile", "basic", "normal"}, .seed = 1}).results[0];
  const double low = quantile_of(result.replicates, 0.025);
  const double high = quantile_of(result.replicates, 0.975);
  const double se = sd_of(result.replicates);
  const double estimate = sd_of(kSmallX);
  Numbers ends;
  for (const Interval& each : result.intervals) ends.insert(ends.end(), {each.low, each.high});
  EXPECT_TRUE(all_near(ends, Numbers{low, high, 2 * estimate - high, 2 * estimate - low,
                                     estimate - kZ * se, estimate + kZ * se}));
  EXPECT_TRUE(near(result.se, se));
  EXPECT_TRUE(near(result.bias, mean_of(result.replicates) - estimate));
}

TEST(CiIntervals, StudentsMatchesScipy) {
  const Interval both = ci(kSmallX, "mean", {.interval = {"t"}}).results[0].intervals[0];
  EXPECT_TRUE(near(both.low, 3.6194585874564935));
  EXPECT_TRUE(near(both.high, 7.926695258697352));
  EXPECT_EQ(both.high_error, 0);
  const Options upper = {.interval = {"t"}, .level = 0.9, .alternative = "less"};
  EXPECT_TRUE(near(ci(kSmallX, "mean", upper).results[0].intervals[0].high, 7.113611767497094));
}

// From 4,000,000 resamples of scipy.stats.bootstrap, and of NumPy for the bootstrap-t.
TEST(CiIntervals, TheResampledOnesMatchScipy) {
  struct Case {
    const char *formula, *method;
    double low, high;
  };
  for (const Case& known : {Case{"mean", "percentile", 4.0615, 7.7654},
                            {"mean", "basic", 3.7808, 7.4846},
                            {"mean", "bca", 4.2615, 8.1346},
                            {"mean", "studentized", 4.0270, 8.7111},
                            {"sd", "bca", 2.2139, 5.6383}}) {
    const Options options = {.interval = {known.method}, .resamples = 400'000, .seed = 1};
    const Interval ours = ci(kSmallX, known.formula, options).results[0].intervals[0];
    EXPECT_NEAR(ours.low, known.low, 0.004 + 4 * ours.low_error) << known.method;
    EXPECT_NEAR(ours.high, known.high, 0.004 + 4 * ours.high_error) << known.method;
    EXPECT_LT(ours.low_error + ours.high_error, 0.03);
  }
}

double phi(double z) { return std::erfc(-z / std::sqrt(2)) / 2; }

double probit(double p) {
  double z = 0;
  for (int bit = -2; bit < 52; ++bit) z += std::ldexp(phi(z) < p ? 1 : -1, -bit);
  return z;
}

TEST(CiIntervals, BcaFollowsItsFormulaForEveryAggregate) {
  const Numbers x = {4.1, 2.7, 9.3, 5.5, 2.7, 7.8, 1.2, 6.4, 3.9, 14.6, 5.6, 8.05};
  const Numbers y(kSmallY.begin(), kSmallY.end() - 1);
  for (const Textbook& aggregate : textbook_aggregates()) {
    const Options options = {.interval = {"bca"}, .resamples = 2000, .seed = 1};
    const Result result = ci({{"x", x}, {"y", y}}, aggregate.formula, options).results[0];
    Numbers without;
    for (size_t row = 0; row < x.size(); ++row) {
      Numbers counts(x.size(), 1);
      counts[row] = 0;
      without.push_back(aggregate.value(repeated(x, counts), repeated(y, counts)));
    }
    double squares = 0;
    double cubes = 0;
    for (const double change : affine(without, -1, mean_of(without))) {
      squares += change * change;
      cubes += change * change * change;
    }
    const double a = squares > 1e-20 ? cubes / (6 * std::pow(squares, 1.5)) : 0;
    double below = 0;
    for (const double value : result.replicates) {
      below += std::abs(value - result.estimate) < 1e-12 ? 0.5 : (value < result.estimate ? 1 : 0);
    }
    const double z0 = probit(below / 2000);
    const auto end = [&](double z) {
      return quantile_of(result.replicates, phi(z0 + (z0 + z) / (1 - a * (z0 + z))));
    };
    EXPECT_TRUE(near(result.intervals[0].low, end(-kZ), 1e-7)) << aggregate.formula;
    EXPECT_TRUE(near(result.intervals[0].high, end(kZ), 1e-7)) << aggregate.formula;
  }
}

// The same calibration, with the 5^5 resamples of each distinct resample enumerated.
TEST(CiIntervals, TheDoubleBootstrapMatchesNestedEnumeration) {
  const Numbers x = {1.31, 7.13, 2.97, 11.71, 4.43};
  const auto means_of = [](const Numbers& values) {
    return every_resample(5, [&](const Picks& rows) { return mean_of(picked(values, rows)); });
  };
  const double estimate = mean_of(x);
  std::map<Picks, double> known;
  const Numbers shares = every_resample(5, [&](Picks rows) {
    std::sort(rows.begin(), rows.end());
    const auto [share, is_new] = known.try_emplace(rows);
    for (const double mean : is_new ? means_of(picked(x, rows)) : Numbers()) {
      share->second += (std::abs(mean - estimate) < 1e-9 ? 0.5 : (mean < estimate ? 1 : 0)) / 3125;
    }
    return share->second;
  });
  const Options options = {.interval = {"double"}, .level = 0.6, .seed = 1};
  const Interval ours = ci(x, "mean", options).results[0].intervals[0];
  const Numbers means = means_of(x);
  for (const auto& [end, p] : {std::pair(ours.low, 0.2), {ours.high, 0.8}}) {
    EXPECT_GE(end, quantile_of(means, quantile_of(shares, p - 0.012) - 0.012) - 1e-9);
    EXPECT_LE(end, quantile_of(means, quantile_of(shares, p + 0.012) + 0.012) + 1e-9);
  }
}

void expect_honest_errors(const Texts& methods, size_t resamples, size_t seeds, double tolerance) {
  const Numbers x = exponential(25, 1);
  std::vector<std::array<Numbers, 4>> seen(methods.size());
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    const Options options = {
        .interval = methods, .level = 0.8, .resamples = resamples, .seed = seed};
    const Result result = ci(x, "mean", options).results[0];
    for (size_t k = 0; k < methods.size(); ++k) {
      const Interval& each = result.intervals[k];
      const std::array values = {each.low, each.low_error, each.high, each.high_error};
      for (size_t i = 0; i < values.size(); ++i) seen[k][i].push_back(values[i]);
    }
  }
  for (size_t k = 0; k < methods.size(); ++k) {
    EXPECT_TRUE(near(mean_of(seen[k][1]), sd_of(seen[k][0]), tolerance)) << methods[k];
    EXPECT_TRUE(near(mean_of(seen[k][3]), sd_of(seen[k][2]), tolerance)) << methods[k];
  }
}

TEST(CiIntervals, EachMonteCarloErrorIsTheSpreadOverSeeds) {
  expect_honest_errors({"auto", "percentile", "basic", "normal", "bca", "studentized"}, 2000, 400,
                       0.15);
}

TEST(CiIntervals, SoIsThatOfTheDoubleBootstrap) { expect_honest_errors({"double"}, 200, 60, 0.4); }

TEST(CiIntervals, AOneSidedEndIsThatOfATwoSidedIntervalWithTheSameTail) {
  const auto all = [](double level, const char* alternative) {
    const Options options = {.interval = {"all"},
                             .level = level,
                             .alternative = alternative,
                             .resamples = 500,
                             .seed = 1};
    return ci(kSmallX, "mean", options).results[0].intervals;
  };
  const auto both = all(0.9, "two-sided");
  const auto less = all(0.95, "less");
  const auto greater = all(0.95, "greater");
  ASSERT_EQ(both.size(), 8U);
  for (size_t k = 0; k < both.size(); ++k) {
    EXPECT_TRUE(all_near(Numbers{less[k].low, less[k].high, greater[k].low, greater[k].high},
                         Numbers{-HUGE_VAL, both[k].high, both[k].low, HUGE_VAL}))
        << both[k].name;
  }
}

}  // namespace
}  // namespace restrap::testing
