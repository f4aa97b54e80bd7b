#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"
#include "statistic/definition.hpp"

namespace restrap::testing {
namespace {

Traits traits_of(const std::string& formula) { return Definition(Statistic(formula)).traits(); }

double value_of(const std::string& formula, const Numbers& x, const Numbers& y) {
  return ci({{"x", x}, {"y", y}}, formula, {.interval = {"none"}, .resamples = 2})
      .results[0]
      .estimate;
}

TEST(Traits, WhatIsDeclaredOrPropagatedIsTrueOfTheValues) {
  std::vector<std::string> formulas = {
      "p90(x) - p10(x)",   "(p25(x) + p75(x)) / 2",  "sd(x) * sqrt(1 - 1 / count(x))",
      "sd(x) / median(x)", "mean(x) + 2 * sd(x)",    "var(x)^1.5",
      "sum(x) / 10",       "sd(x) / sqrt(count(x))", "exp(mean(log(x)))",
      "-abs(skewness(x))", "log(mean(x))",           "mean(x) / mean(y)"};
  for (const Textbook& each : textbook_aggregates()) formulas.emplace_back(each.formula);
  const Numbers x = affine(lognormal(200, 1), 1, 1);
  const Numbers y = lognormal(200, 2);
  const auto twice = [](const Numbers& values) {
    return repeated(values, Numbers(values.size(), 2));
  };
  for (const std::string& formula : formulas) {
    SCOPED_TRACE(formula);
    const Traits traits = traits_of(formula);
    const double value = value_of(formula, x, y);
    const bool is_of_x =
        formula.find("(x") != std::string::npos && formula.find("(y, x") == std::string::npos;
    if (is_of_x && !std::isnan(traits.shift)) {
      EXPECT_NEAR(value_of(formula, affine(x, 1, 3), y), value + 3 * traits.shift, 1e-9);
    }
    if (is_of_x && !std::isnan(traits.degree)) {
      EXPECT_TRUE(near(value_of(formula, affine(x, 3, 0), y), value * std::pow(3, traits.degree)));
    }
    EXPECT_TRUE(
        near(value_of(formula, twice(x), twice(y)), value * std::pow(2, traits.growth), 0.05));
    EXPECT_TRUE(traits.range.holds(value) && traits.range_if_positive.holds(value));
  }
}

TEST(Traits, AFormulaIsKnownForTheAggregateThatItIs) {
  for (const auto& [formula, name, scale, offset] :
       {std::tuple("sum(x) / count(x)", "mean", 1.0, 0.0),
        {"100 - 100 * sum(x > 1) / count(y)", "mean", -100, 100},
        {"mean(x) - mean(y)", "mean", 1, 0},
        {"mean(x / 4)", "mean", 0.25, 0},
        {"(4 * var(x))^0.5", "sd", 2, 0},
        {"sd(x) * sd(x)", "var", 1, 0},
        {"100 * sd(x) / mean(x)", "cv", 100, 0},
        {"p75(x) - quantile(x, 0.25)", "iqr", 1, 0},
        {"cov(y, x) / sqrt(var(x) * var(y))", "cor", 1, 0},
        {"cov(x, y) / var(x)", "slope", 1, 0}}) {
    const Definition definition{Statistic(formula)};
    ASSERT_NE(definition.core().sole_call(), nullptr) << formula;
    EXPECT_EQ(definition.core().sole_call()->aggregate->name, name);
    EXPECT_EQ(definition.units().scale, scale) << formula;
    EXPECT_EQ(definition.units().offset, offset) << formula;
  }
  for (const char* formula :
       {"sqrt(mean(x)^2)", "mean(x) * mean(y)", "p90(x) - p25(x)", "mean(x) - mean(x)"})
    EXPECT_EQ(Definition(Statistic(formula)).core().sole_call(), nullptr) << formula;
}

TEST(Traits, ARewrittenFormulaStillNeedsAllItsColumns) {
  const Numbers x = {1, 2, 3, 10};
  const Numbers y = {5, 5, 5, std::nan("")};
  EXPECT_EQ(value_of("sum(x) / count(y)", x, y), 2);
  EXPECT_EQ(value_of("2 * mean(x) - mean(y) + 1", x, y), 0);
}

TEST(Traits, TheNaturalNullFollowsTheUnitsUnlessTheFormulaHasItsOwn) {
  EXPECT_EQ(traits_of("auc(y, x)").natural_null(), 0.5);
  EXPECT_EQ(traits_of("100 * auc(y, x)").natural_null(), 50);
  for (const char* formula :
       {"2 * auc(y, x) - 1", "auc(y, x) - 0.7", "auc(y, a) - auc(y, b)", "mean(x) + 5"})
    EXPECT_EQ(traits_of(formula).natural_null(), 0) << formula;
}

}  // namespace
}  // namespace restrap::testing
