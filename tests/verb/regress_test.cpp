#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/plain_fits.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Numbers estimates_in(const Record& record) {
  Numbers values;
  for (const Result& result : record.results) values.push_back(result.estimate);
  return values;
}

Texts names_in(const Record& record) {
  Texts names;
  for (const Result& result : record.results) names.push_back(result.name);
  return names;
}

Numbers fit_all(const Columns& x, const Numbers& y, bool logistic = false) {
  return plain_fit(x, all_rows(y.size()), y, logistic);
}

// The CR1 t statistic of the last column, by partialling the others out of it.
double cr1_t(const Columns& x, const Numbers& y, size_t cluster_size, double null) {
  const Numbers fit = fit_all(x, y);
  const Columns others(x.begin(), x.end() - 1);
  const Numbers partial = fit_all(others, x.back());
  Numbers scores(y.size() / cluster_size);
  double squares = 0;
  for (size_t row = 0; row < y.size(); ++row) {
    const double own = x.back()[row] - linear_value(others, row, partial);
    scores[row / cluster_size] += own * (y[row] - linear_value(x, row, fit));
    squares += own * own;
  }
  const auto n = static_cast<double>(y.size());
  const double variance = variance_of(scores) * static_cast<double>(scores.size()) * (n - 1) /
                          (n - static_cast<double>(fit.size()));
  return (fit.back() - null) * squares / std::sqrt(variance);
}

// The shares of all sign patterns with a t at least as large in size, and at least as large.
std::pair<double, double> wild_p(const Columns& x, const Numbers& y, size_t cluster_size,
                                 double null) {
  const Columns others(x.begin(), x.end() - 1);
  const Numbers rest = plus(y, affine(x.back(), -null, 0));
  const Numbers restricted = fit_all(others, rest);
  const double observed = cr1_t(x, y, cluster_size, null);
  const unsigned patterns = 1U << (y.size() / cluster_size);
  std::pair<double, double> p;
  for (unsigned signs = 0; signs < patterns; ++signs) {
    Numbers drawn = y;
    for (size_t row = 0; row < y.size(); ++row) {
      if ((signs >> (row / cluster_size) & 1U) != 0)
        drawn[row] -= 2 * (rest[row] - linear_value(others, row, restricted));
    }
    const double t = cr1_t(x, drawn, cluster_size, null);
    p.first += std::abs(t) >= std::abs(observed) - 1e-9 ? 1.0 / patterns : 0;
    p.second += t >= observed - 1e-9 ? 1.0 / patterns : 0;
  }
  return p;
}

TEST(Regress, MatchesTheCertifiedFitOfLongleysData) {
  const Record record = regress(table_of(longley_features(), {{"y", longley_response()}}), "y ~ .",
                                {.method = "jackknife"});
  const Numbers certified = {-3482258.63459582, 15.0618722713733,  -0.358191792925910e-1,
                             -2.02022980381683, -1.03322686717359, -0.511041056535807e-1,
                             1829.15146461355};
  for (size_t j = 0; j < certified.size(); ++j)
    EXPECT_TRUE(near(record.results[j].estimate, certified[j], 1e-11));
  EXPECT_TRUE(near(record.results[6].classical->statistic, certified[6] / 455.478499142212, 1e-10));
  std::vector<uint32_t> rows = all_rows(15);
  const Numbers without_last =
      plain_fit(longley_features(), rows, std::span(longley_response()).first(15));
  EXPECT_TRUE(near(record.results[1].replicates[15], without_last[1]));
}

TEST(Regress, TheWildTestEqualsRefittingEverySignPatternAndItsIntervalInvertsIt) {
  for (const size_t size : {1, 12}) {
    const Columns x = normal_columns(8 * size, 2, size);
    const Numbers y = plus(affine(x[1], 0.3, 5), normal(8 * size, 3));
    const Texts cluster = runs(y.size(), size);
    const Options options{.cluster = size > 1 ? "g" : "", .method = "wild"};
    const Record record = regress(table_of(x, {{"y", y}, {"g", cluster}}), "y ~ x0 + x1", options);
    const Result& slope = record.results[2];
    EXPECT_TRUE(slope.test->exact && !record.seed && record.resamples == 256);
    EXPECT_TRUE(near(slope.test->statistic, cr1_t(x, y, size, 0)));
    EXPECT_EQ(std::pair(slope.test->p, slope.test->p_greater), wild_p(x, y, size, 0));
    EXPECT_LE(wild_p(x, y, size, slope.intervals[0].low - 1e-4).second, 0.025);
    EXPECT_GT(wild_p(x, y, size, slope.intervals[0].low + 1e-4).second, 0.025);
  }
}

// A level within each cluster leaves most of every cluster's scores at 0.
TEST(Regress, TheWildTestIsTheSameForACategoryAsForItsIndicators) {
  Columns x = normal_columns(180, 1, 1);
  const Numbers y = plus(affine(x[0], 0.1, 0), normal(180, 2));
  const Texts site = runs(180, 6);
  const Texts cluster = runs(180, 18);
  const Options options{.cluster = "g"};
  const Result levels =
      regress(table_of(x, {{"y", y}, {"site", site}, {"g", cluster}}), "y ~ .", options).results[1];
  for (size_t first = 6; first < 180; first += 6) std::fill_n(&x.emplace_back(180)[first], 6, 1);
  const Result plain =
      regress(table_of(x, {{"y", y}, {"g", cluster}}), "y ~ .", options).results[1];
  EXPECT_EQ(levels.test->p, plain.test->p);
  EXPECT_TRUE(near(levels.intervals[0].low, plain.intervals[0].low, 1e-5));
  EXPECT_TRUE(all_near(levels.replicates, plain.replicates));
}

TEST(Regress, RandomWildWeightsHaveTheMomentsOfTheSandwich) {
  const Numbers y = lognormal(100, 1);
  for (const char* weights : {"rademacher", "webb"}) {
    const Result mean = regress({{"y", y}}, "y ~ 1", {.wild = weights, .seed = 1}).results[0];
    EXPECT_TRUE(has_moments(mean.replicates, mean_of(y), variance_of(y) * 0.99 / 100));
    EXPECT_FALSE(mean.test->exact);
  }
}

TEST(Regress, PairsFollowEveryResampleOfAFewClusters) {
  const Columns x = normal_columns(32, 1, 1);
  const Numbers y = plus(x[0], normal(32, 2));
  const Texts cluster = runs(32, 8);
  Numbers slopes;
  for (unsigned picks = 0; picks < 256; ++picks) {
    std::vector<uint32_t> rows;
    Numbers drawn;
    for (uint32_t at = 0; at < 32; ++at) {
      rows.push_back((picks >> (at / 8 * 2) & 3U) * 8 + at % 8);
      drawn.push_back(y[rows.back()]);
    }
    slopes.push_back(plain_fit(x, rows, drawn)[1]);
  }
  const Record record = regress(table_of(x, {{"y", y}, {"g", cluster}}), "y ~ x0",
                                {.cluster = "g", .method = "pairs", .seed = 1});
  EXPECT_TRUE(follows(record.results[1].replicates, slopes));
  EXPECT_TRUE(warns(record, "few-clusters"));
}

// A count of 1 for each row changes only the route.
TEST(Regress, PairsGiveTheSameStudentizedIntervalOnEitherRoute) {
  const Numbers x = lognormal(40, 1);
  const Numbers y = plus(x, exponential(40, 2));
  const Numbers ones(40, 1);
  const Data data = {{"x", x}, {"y", y}, {"k", ones}};
  const Result lanes = regress(data, "y ~ x", {.resamples = 20'000, .seed = 1}).results[1];
  const Result plain =
      regress(data, "y ~ x", {.counts = "k", .resamples = 20'000, .seed = 2}).results[1];
  EXPECT_TRUE(near(lanes.test->statistic, cr1_t({x}, y, 1, 0)));
  EXPECT_TRUE(same_distribution(lanes.replicates, plain.replicates));
  EXPECT_NEAR(lanes.intervals[0].low, plain.intervals[0].low, 6 * plain.intervals[0].low_error);
  EXPECT_NEAR(lanes.intervals[0].high, plain.intervals[0].high, 6 * plain.intervals[0].high_error);
}

TEST(Regress, AutoExcludesZeroJustWhenTheTestRejects) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Numbers x = lognormal(15, seed);
    const Numbers y = plus(affine(x, 0.6, 0), exponential(15, 100 + seed));
    const Result slope =
        regress({{"x", x}, {"y", y}}, "y ~ x", {.resamples = 999, .seed = 1}).results[1];
    if (std::abs(slope.test->p - 0.05) < 0.002) continue;
    EXPECT_EQ(slope.intervals[0].low > 0 || slope.intervals[0].high < 0, slope.test->p < 0.05);
  }
  const Numbers x = {1, 2, 3};
  const Numbers y = {2, 3, 7};
  const Result tiny = regress({{"x", x}, {"y", y}}, "y ~ x", {.seed = 1}).results[1];
  EXPECT_TRUE(near(tiny.intervals[0].high, 2.5 + 12.7062047362 * std::sqrt(0.75)));
}

TEST(Regress, ResidualResamplesHaveTheClassicalVariance) {
  const Numbers x = normal(24, 1);
  const Numbers y = plus(x, normal(24, 2));
  const Texts cluster = runs(24, 2);
  const Data data = {{"x", x}, {"y", y}, {"g", cluster}};
  const Result slope = regress(data, "y ~ x", {.method = "residual", .seed = 1}).results[1];
  EXPECT_TRUE(has_moments(slope.replicates, slope.estimate,
                          std::pow(slope.estimate / slope.classical->statistic, 2)));
  Numbers cluster_means;
  for (size_t row = 0; row < 24; row += 2) cluster_means.push_back((y[row] + y[row + 1]) / 2);
  const Result mean =
      regress(data, "y ~ 1", {.cluster = "g", .method = "residual", .seed = 1}).results[0];
  EXPECT_TRUE(
      has_moments(mean.replicates, mean_of(y), variance_of(cluster_means) * 11 / 144 * 24 / 23));
}

TEST(Regress, TheJackknifeOfASlopeIsThatOfTheFormulaUnderEachDesign) {
  const Numbers x = normal(36, 1);
  const Numbers y = plus(x, normal(36, 2));
  const Numbers counts = integers(36, 4, 3);
  const Texts cluster = runs(36, 9);
  const Data data = {{"x", x}, {"y", y}, {"g", cluster}, {"k", counts}};
  for (Options options : {Options{}, Options{.cluster = "g"}, Options{.counts = "k"},
                          Options{.cluster = "g", .counts = "k"}, Options{.block = "moving:6"}}) {
    const Result expected = jackknife(data, "slope(y, x)", options).results[0];
    options.method = "jackknife";
    const Result slope = regress(data, "y ~ x", options).results[1];
    EXPECT_TRUE(all_near(Numbers{slope.estimate, slope.se, slope.bias},
                         Numbers{expected.estimate, expected.se, expected.bias}));
  }
}

TEST(Regress, CountsStandForRowsInEveryMethod) {
  const Numbers x = {1, 2, 3, 4, 5};
  const Numbers y = {2, 1, 4, 3, 9};
  const Numbers counts = {2, 1, 0, 3, 2};
  const Numbers all_x = {1, 1, 2, 4, 4, 4, 5, 5};
  const Numbers all_y = {2, 2, 1, 3, 3, 3, 9, 9};
  for (const char* method : {"pairs", "residual", "wild"}) {
    const Result counted = regress({{"x", x}, {"y", y}, {"k", counts}}, "y ~ x",
                                   {.counts = "k", .method = method, .seed = 1})
                               .results[1];
    const Result listed =
        regress({{"x", all_x}, {"y", all_y}}, "y ~ x", {.method = method, .seed = 2}).results[1];
    EXPECT_TRUE(near(counted.test->statistic, listed.test->statistic)) << method;
    EXPECT_TRUE(same_distribution(counted.replicates, listed.replicates)) << method;
  }
}

TEST(Regress, LogisticCoefficientsOfATwoByTwoTableAreLogOdds) {
  const Texts arm = {"old", "old", "new", "new"};
  const Texts cured = {"yes", "no", "yes", "no"};
  const Numbers counts = {300, 700, 450, 550};
  const Record record = regress({{"arm", arm}, {"cured", cured}, {"k", counts}}, "cured ~ arm",
                                {.counts = "k", .resamples = 4000, .seed = 1});
  const Result& effect = record.results[1];
  const double woolf = std::sqrt(1.0 / 300 + 1.0 / 700 + 1.0 / 450 + 1.0 / 550);
  EXPECT_TRUE(
      all_near(estimates_in(record), Numbers{std::log(3.0 / 7), std::log(9.0 / 11 * 7 / 3)}));
  EXPECT_TRUE(near(effect.classical->statistic, effect.estimate / woolf, 1e-6));
  EXPECT_TRUE(near(effect.se, woolf, 0.05));
  EXPECT_TRUE(mentions(to_text(record), {"arm[new]", "against 'old'", "'yes'", "log odds"}));
}

TEST(Regress, AResampleThatLacksACategoryLosesOnlyThatCoefficient) {
  const Numbers x = normal(30, 1);
  const Numbers y = plus(x, normal(30, 2));
  Texts site(30, "north");
  site[9] = site[20] = "island";
  const Record record = regress({{"x", x}, {"y", y}, {"site", site}}, "y ~ .", {.seed = 1});
  EXPECT_EQ(record.results[1].undefined, 0);
  EXPECT_NEAR(static_cast<double>(record.results[2].undefined), 1e4 * std::pow(28.0 / 30, 30), 150);
  EXPECT_TRUE(warns(record, "undefined"));
}

TEST(Regress, AutoResamplesBlocksOfASeriesThatNobodyDeclared) {
  const Numbers x = autoregressive(600, 0.85, 1);
  const Numbers y = plus(x, autoregressive(600, 0.85, 2));
  const Record found =
      regress({{"x", x}, {"y", y}, {"day", sequence(600)}}, "y ~ x", {.resamples = 500, .seed = 1});
  const Record vouched =
      regress({{"x", x}, {"y", y}}, "y ~ x", {.independent = true, .resamples = 500, .seed = 1});
  EXPECT_TRUE(warns(found, "dependence"));
  EXPECT_GT(found.results[1].se, 1.6 * vouched.results[1].se);
}

TEST(Regress, ASeedGivesTheSameBytesOnAnyThreadsAndTarget) {
  const Columns x = normal_columns(200, 3, 1);
  const Numbers y = plus(x[0], normal(200, 2));
  for (const auto& model : {std::pair("y ~ .", "pairs"),
                            {"y ~ .", "wild"},
                            {"y ~ .", "residual"},
                            {"y > 0 ~ .", "pairs"}}) {
    const auto run = [&](uint64_t threads) {
      return to_json(regress(table_of(x, {{"y", y}}), model.first,
                             {.interval = {"all"},
                              .method = model.second,
                              .resamples = 200,
                              .seed = 1,
                              .threads = threads}));
    };
    const std::string expected = run(1);
    on_each_target([&] { EXPECT_EQ(run(3), expected); }, Targets::fused);
  }
}

TEST(Regress, FormulasExpandAsInR) {
  const Columns x = normal_columns(30, 2, 1);
  const Numbers y = lognormal(30, 2);
  const Numbers dose = affine(integers(30, 3, 3), 5, 0);
  const Texts arm = runs(30, 15);
  const auto table = table_of(x, {{"y", y}, {"dose", dose}, {"arm name", arm}});
  const auto fit = [&](const char* formula) {
    return regress(table, formula, {.method = "jackknife"});
  };
  EXPECT_EQ(names_in(fit("log(y) ~ . - x0 - dose")), (Texts{"(intercept)", "x1", "arm name[g1]"}));
  EXPECT_EQ(names_in(fit("y ~ x0 * `arm name` + factor(dose) + x0")),
            (Texts{"(intercept)", "x0", "arm name[g1]", "x0:arm name[g1]", "dose[5]", "dose[10]"}));
  Columns derived = {plus(x[0], x[1]), x[0]};
  std::ranges::transform(x[0], x[1], derived[1].begin(), std::multiplies());
  EXPECT_TRUE(all_near(estimates_in(fit("y ~ I(x0 + x1) + x0:x1")), fit_all(derived, y)));
  EXPECT_REFUSED(fit("y"), "~");
  EXPECT_REFUSED(fit("y ~ x0 +"), "ends");
  EXPECT_REFUSED(fit("y ~ x0 - 1"), "intercept");
  EXPECT_REFUSED(fit("y ~ x0 - x1"), "I(a - b)");
  EXPECT_REFUSED(fit("y ~ (x0 + x1) * dose"), "brackets");
  EXPECT_REFUSED(fit("y ~ y + x0"), "response");
  EXPECT_REFUSED(fit("y ~ poly(x0, 2)"), "'poly'");
  EXPECT_REFUSED(fit("y ~ x0:`arm name`"), "interaction");
  EXPECT_REFUSED(fit("y ~ log(x0)"), "log(x0)", "no finite value");
}

TEST(Regress, RefusesWhatHasNoAnswer) {
  const Numbers x = {1, 2, 3, 4, 5, 6};
  const Numbers y = {2, 1, 4, 3, 9, 7};
  const Texts typo = {"1", "2", "3x", "4", "5", "1"};
  const Texts id = {"a", "b", "c", "d", "e", "f"};
  const Texts group = {"a", "a", "b", "b", "b", "c"};
  const Data data = {{"x", x}, {"y", y}, {"typo", typo}, {"id", id}, {"g", group}};
  EXPECT_REFUSED(regress(data, "y ~ x + I(2 * x - 1)"), "collinear", "x, 2 * x - 1");
  EXPECT_REFUSED(regress(data, "x > 3 ~ x"), "separate");
  EXPECT_REFUSED(regress(data, "y ~ typo"), "'3x'");
  EXPECT_REFUSED(regress(data, "y * 1e200 ~ x"), "other units");
  EXPECT_REFUSED(regress(data, "y ~ I(x / 1e200)"), "other units");
  EXPECT_REFUSED(regress(data, "y ~ id"), "every row");
  EXPECT_REFUSED(regress(data, "y ~ x * g"), "6 coefficients", "6 rows");
  EXPECT_REFUSED(regress(data, "g ~ x"), "two classes");
  EXPECT_REFUSED(regress(data, "y > 3 ~ x", {.method = "wild"}), "--model linear");
  EXPECT_REFUSED(regress(data, "y ~ x", {.cluster = "g", .method = "residual"}), "1 to 3 rows");
  EXPECT_REFUSED(regress(data, "y ~ x", {.interval = {"bca"}, .method = "wild"}), "bca");
  EXPECT_REFUSED(regress(data, "y ~ x", {.method = "pairs", .wild = "webb"}), "--wild");
}

}  // namespace
}  // namespace restrap::testing
