#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Result analytic(const Data& data, const std::string& formula, Options options = {}) {
  options.interval = {"t"};
  options.resamples = 2;
  return ci(data, formula, options).results[0];
}

TEST(AggregateValues, MatchScipyAndNumpy) {
  const std::vector<std::pair<const char*, double>> known = {
      {"count(x)", 13},
      {"sum(x)", 75.05},
      {"mean(x)", 5.77307692307692},
      {"var(x)", 12.7010897435897},
      {"sd(x)", 3.56385882767398},
      {"cv(x)", 0.617323980809616},
      {"skewness(x)", 1.09585919362335},
      {"kurtosis(x)", 0.885275838007452},
      {"geomean(x)", 4.82195656143421},
      {"min(x)", 1.2},
      {"max(x)", 14.6},
      {"median(x)", 5.5},
      {"iqr(x)", 4.5},
      {"mad(x)", 2.3},
      {"gini(x)", 0.317121918720853},
      {"quantile(x, 0.3)", 3.66},
      {"p90(x)", 9.05},
      {"p99.9(x)", 14.5364},
      {"trimmed_mean(x, 0.2)", 5.25},
      {"weighted_mean(x, y)", 7.55728155339806},
      {"cov(x, y)", 7.65721153846154},
      {"cor(x, y)", 0.762697160616755},
      {"spearman(x, y)", 0.84232445715166},
      {"kendall(x, y)", 0.649020854961871},
      {"slope(y, x)", 0.602878311471356}};
  for (const auto& [formula, value] : known) {
    EXPECT_TRUE(near(analytic({{"x", kSmallX}, {"y", kSmallY}}, formula).estimate, value, 1e-13))
        << formula;
  }
}

TEST(AggregateValues, ACountStandsForThatManyRows) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    const Numbers counts = integers(kSmallX.size(), 5, seed);
    const Numbers x = repeated(kSmallX, counts);
    const Numbers y = repeated(kSmallY, counts);
    for (const Textbook& aggregate : textbook_aggregates()) {
      SCOPED_TRACE(aggregate.formula);
      const Result counted = analytic({{"x", kSmallX}, {"y", kSmallY}, {"k", counts}},
                                      aggregate.formula, {.counts = "k"});
      const Result expanded = analytic({{"x", x}, {"y", y}}, aggregate.formula);
      EXPECT_EQ(counted.n, x.size());
      EXPECT_TRUE(near(counted.estimate, aggregate.value(x, y)));
      EXPECT_TRUE(near(counted.intervals[0].high, expanded.intervals[0].high));
    }
  }
}

TEST(AggregateValues, TheTrimmedShareIsTakenAsTyped) {
  Numbers x = sequence(100);
  for (double& value : x) value *= value;
  EXPECT_TRUE(
      near(analytic(x, "trimmed_mean(x, 0.29)").estimate, mean_of(std::span(x).subspan(29, 42))));
}

TEST(AggregateValues, AutocorrelationIsTheUsualEstimate) {
  const Numbers x = autoregressive(300, 0.6, 1);
  const Numbers centred = affine(x, 1, -mean_of(x));
  for (const size_t lag : {1, 3}) {
    double products = 0;
    for (size_t i = lag; i < x.size(); ++i) products += centred[i] * centred[i - lag];
    const std::string formula = "autocor(x, " + std::to_string(lag) + ")";
    EXPECT_TRUE(near(analytic(x, formula, {.block = "stationary"}).estimate,
                     products / (299 * variance_of(x))));
  }
}

constexpr double kStudent12 = 2.178812829667228;

double analytic_error(const std::string& formula) {
  const Result result = analytic({{"x", kSmallX}, {"y", kSmallY}}, formula);
  return (result.intervals[0].high - result.estimate) / kStudent12;
}

// A row's influence is the slope of the statistic as that row gains weight among many copies.
TEST(AggregateErrors, SmoothOnesFollowTheDeltaMethod) {
  constexpr double kCopies = 20;
  for (const char* formula :
       {"mean(x)", "skewness(x)", "kurtosis(x)", "geomean(x)", "gini(x)", "weighted_mean(x, y)",
        "cor(x, y)", "slope(y, x)", "sum(x) / sum(y)"}) {
    Numbers influences;
    for (size_t row = 0; row < kSmallX.size(); ++row) {
      const auto with = [&](double copies) {
        Numbers counts(kSmallX.size(), kCopies);
        counts[row] = copies;
        return textbook(formula).value(repeated(kSmallX, counts), repeated(kSmallY, counts));
      };
      influences.push_back((with(kCopies + 1) - with(kCopies - 1)) * kCopies / 2);
    }
    EXPECT_TRUE(near(analytic_error(formula), sd_of(influences) * std::sqrt(13), 3e-3)) << formula;
  }
}

TEST(AggregateErrors, EveryOperationHasItsDerivative) {
  const double m = mean_of(kSmallX);
  const std::vector<std::pair<const char*, double>> slopes = {
      {"log(mean(x))", 1 / m},
      {"exp(mean(x))", std::exp(m)},
      {"sqrt(mean(x))", 0.5 / std::sqrt(m)},
      {"mean(x)^3", 3 * m * m},
      {"2^mean(x)", std::log(2) * std::pow(2, m)},
      {"1 / mean(x)", 1 / (m * m)},
      {"mean(x) * mean(x)", 2 * m},
      {"3 * mean(x) + abs(-mean(x))", 4},
      {"(1 - mean(x))^2", 2 * (m - 1)}};
  for (const auto& [formula, slope] : slopes) {
    EXPECT_TRUE(near(analytic_error(formula), slope * sd_of(kSmallX) / std::sqrt(13))) << formula;
  }
  EXPECT_TRUE(near(analytic_error("mean(x) - mean(y)"), analytic_error("mean(x - y)")));
  EXPECT_TRUE(near(analytic_error("var(x)"), 2 * sd_of(kSmallX) * analytic_error("sd(x)")));
}

TEST(AggregateErrors, TheOthersUseTheJackknife) {
  for (const char* formula :
       {"trimmed_mean(x, 0.2)", "spearman(x, y)", "kendall(x, y)", "mad(x)"}) {
    const Record record = jackknife({{"x", kSmallX}, {"y", kSmallY}}, formula);
    EXPECT_TRUE(near(analytic_error(formula), record.results[0].se)) << formula;
  }
}

}  // namespace
}  // namespace restrap::testing
