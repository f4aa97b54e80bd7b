#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

TEST(OneSample, TheBootstrapTestIsThatOfDataShiftedToTheNull) {
  const Numbers x = {1.31, 7.13, 2.97, 11.71, 4.43, 5.59};
  const Numbers shifted = affine(x, 1, 3 - mean_of(x));
  for (const bool is_raw : {true, false}) {
    const auto statistic = [&](const Numbers& values) {
      return (mean_of(values) - 3) / (is_raw ? 1 : sd_of(values));
    };
    const double observed = statistic(x);
    double greater = 0;
    double either = 0;
    for (const double t :
         every_resample(6, [&](const Picks& rows) { return statistic(picked(shifted, rows)); })) {
      greater += t >= observed ? 1.0 / 46'656 : 0;
      either += std::abs(t) >= observed ? 1.0 / 46'656 : 0;
    }
    Options options = {
        .null = 3, .test_stat = is_raw ? "raw" : "", .resamples = 100'000, .seed = 1};
    const restrap::Test found = *test(x, "mean", options).results[0].test;
    EXPECT_EQ(found.method, "bootstrap");
    EXPECT_NEAR(found.p, 2 * greater, 4 * found.p_error);
    EXPECT_NEAR(found.p_greater, greater, 4 * found.p_error);
    options.two_sided = "absolute";
    EXPECT_NEAR(test(x, "mean", options).results[0].test->p, either, 4 * found.p_error);
  }
}

TEST(OneSample, TheSecondOpinionsMatchScipy) {
  EXPECT_TRUE(near(test(kSmallX, {}, {.null = 4}).results[0].classical->p, 0.09805893710182596));
  const Result related = test({{"x", kSmallX}, {"y", kSmallY}}, "cor(x, y)").results[0];
  EXPECT_TRUE(near(related.classical->p, 0.0024293860271188267));
  EXPECT_TRUE(near(related.classical->low, 0.3651683550012549));
}

TEST(OneSample, AProportionGetsTheBinomialTest) {
  const Numbers chances = binomial_chances(20, 0.4);
  const restrap::Test found =
      *test(repeated({1, 0}, {3, 17}), "mean", {.null = 0.4}).results[0].test;
  EXPECT_TRUE(near(found.p_less, sum_of(std::span(chances).first(4))));
  EXPECT_TRUE(near(found.p_greater, sum_of(std::span(chances).subspan(3))));
  EXPECT_TRUE(near(found.p, 2 * found.p_less));
}

TEST(OneSample, WhereTheNullIsNoShiftPAgreesWithTheInterval) {
  const Numbers x = lognormal(40, 1);
  const Numbers y = plus(x, exponential(40, 2));
  const Data data = {{"x", x}, {"y", y}};
  for (const char* formula : {"sd(x)", "cor(x, y)", "sum(x) / sum(y)", "median(x)", "gini(x)"}) {
    const Interval ends = ci(data, formula, {.seed = 1}).results[0].intervals[0];
    const auto at = [&](double null) {
      return *test(data, formula, {.null = null, .seed = 1}).results[0].test;
    };
    EXPECT_NEAR(at(ends.low).p_greater, 0.025, 3e-4) << formula;
    EXPECT_NEAR(at(ends.high).p, 0.05, 6e-4) << formula;
  }
}

TEST(OneSample, TheAlternativePicksTheTail) {
  const auto p = [](const char* alternative) {
    return *test(kSmallX, {}, {.alternative = alternative, .null = 4, .seed = 1}).results[0].test;
  };
  EXPECT_EQ(p("greater").p, p("two-sided").p_greater);
  EXPECT_EQ(p("less").p, p("two-sided").p_less);
  EXPECT_LT(p("greater").p, 0.05);
}

TEST(OneSample, SubsamplesOfUnevenStrataAreCentredOnTheNull) {
  Numbers x = normal(200, 1);
  for (size_t row = 190; row < 200; ++row) x[row] += 20;
  const Options options = {.strata = {"s"}, .subsample = 20, .null = mean_of(x), .seed = 1};
  EXPECT_NEAR(test({{"x", x}, {"s", runs(200, 190)}}, {}, options).results[0].test->p_less, 0.5,
              0.05);
}

TEST(OneSample, AMethodThatCannotTestTheStatisticIsRefused) {
  EXPECT_REFUSED(test(kSmallX, "p90", {.method = "signs"}), "p90");
  EXPECT_REFUSED(test(kSmallX, "sd", {.method = "signs"}), "sd");
  EXPECT_REFUSED(test(kSmallX, "mean", {.method = "permute"}), "permute");
  EXPECT_REFUSED(test(kSmallX, "mean", {.exact = true, .method = "bootstrap"}), "--exact");
  EXPECT_REFUSED(test(kSmallX, "mean", {.block = "moving:2", .method = "signs"}), "--block");
  EXPECT_REFUSED(test(kSmallX, "mean", {.alternative = "less", .two_sided = "doubled"}),
                 "--two-sided");
}

}  // namespace
}  // namespace restrap::testing
