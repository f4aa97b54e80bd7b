// The tables themselves, with no data.
#include "method/policy/policy.hpp"

#include "helpers/assertions.hpp"
#include "statistic/definition.hpp"

namespace restrap::testing {
namespace {

using Way = IntervalPlan::Recipe;
using How = TestPlan::Recipe;

Facts of_one(const char* formula, double rows = 30) {
  Facts facts;
  facts.traits = Definition(Statistic(formula)).core().traits();
  facts.design = {.observations = rows, .fewest_units = rows, .most_units = rows};
  facts.findings.is_of_sums = true;
  facts.findings.resampling = [] { return Resampling(); };
  return facts;
}

Facts of_two(const char* formula, double first = 20, double second = 20,
             double arrangements = 1e9) {
  Facts facts = of_one(formula);
  facts.design = {.grouping = GroupLayout::independent,
                  .observations = first + second,
                  .fewest_units = first,
                  .most_units = second,
                  .arrangements = arrangements,
                  .is_mirrored = first == second};
  return facts;
}

void expect_plans(const Facts& facts, Way interval, How test) {
  EXPECT_EQ(choose_interval(facts).recipe, interval);
  EXPECT_EQ(choose_test(facts).recipe, test);
  EXPECT_EQ(choose_test(facts).refusal, "");
}

TEST(Policy, ForOneSample) {
  expect_plans(of_one("mean(x)"), Way::bootstrap_t, How::bootstrap);
  expect_plans(of_one("p90(x)"), Way::ranks, How::interval);
  expect_plans(of_one("cor(x, y)"), Way::fisher_z, How::interval);
  expect_plans(of_one("cor(x, y)", 500), Way::bootstrap_t, How::interval);
  EXPECT_EQ(choose_interval(of_one("sqrt(var(x))")).scale, Traits::Scale::squared);
  EXPECT_EQ(choose_test(of_one("mean(x)")).sides, Sides::equal_tails);
}

TEST(Policy, ForTwoGroups) {
  expect_plans(of_two("mean(x)"), Way::inverted_test, How::permutation);
  expect_plans(of_two("rmse(x, y)"), Way::permutation_t, How::permutation);
  expect_plans(of_two("sd(x)"), Way::log_ratio_t, How::interval);
  expect_plans(of_two("median(x)"), Way::ranks, How::interval);
  expect_plans(of_two("sum(x)", 20, 60), Way::bootstrap_t, How::interval);
  Facts coins = of_two("mean(x)");
  coins.findings.is_binary = true;
  expect_plans(coins, Way::two_binomials, How::two_by_two);
}

// 3 + 3 has 20 arrangements in mirrored pairs, and 2 + 5 has 21 that are not.
TEST(Policy, StudentStandsInOnlyWhereNoArrangementReachesTheLevel) {
  expect_plans(of_two("mean(x)", 3, 3, 20), Way::student, How::permutation);
  expect_plans(of_two("mean(x)", 2, 5, 21), Way::inverted_test, How::permutation);
  Facts one_sided = of_two("mean(x)", 3, 3, 20);
  one_sided.wishes.confidence.alternative = Alternative::greater;
  expect_plans(one_sided, Way::inverted_test, How::permutation);
}

TEST(Policy, ByDefaultPAndTheIntervalAreOneInferenceButForTheKnownExceptions) {
  for (const char* formula : {"mean(x)", "sum(x)", "sd(x)", "median(x)", "iqr(x)", "geomean(x)",
                              "cor(x, y)", "auc(x, y)", "mean(x) - median(x)"}) {
    for (unsigned bits = 0; bits < 4U << 7U; ++bits) {
      const auto bit = [&](unsigned place) { return (bits >> place & 1U) != 0; };
      Facts facts = of_two(formula, 20, bit(0) ? 20 : 50);
      facts.design.grouping = static_cast<GroupLayout>(bits >> 7U);
      facts.design.has_strata = facts.design.is_reweighted = bit(1);
      facts.design.has_clusters = bit(2);
      facts.design.has_blocks = bit(3);
      facts.findings.has_heavy_tail = bit(4);
      facts.wishes.null_is_no_effect = bit(5);
      if (bit(6) && facts.design.grouping != GroupLayout::one) facts.wishes.effect = Effect::ratio;
      EXPECT_TRUE(is_one_inference(choose_interval(facts), choose_test(facts))) << formula << bits;
      EXPECT_EQ(choose_test(facts).refusal, "") << formula << bits;
    }
  }
}

TEST(Policy, AnOptionThatATestCannotHonourIsRefusedWithTheReason) {
  Facts facts = of_two("mean(x)");
  facts.design.grouping = GroupLayout::joint;
  facts.wishes.stated = "--exact";
  EXPECT_TRUE(mentions(choose_test(facts).refusal, {"--exact", "both groups"}));
}

TEST(Policy, ForRegressions) {
  using enum RegressionMethod;
  const auto method = [](double rows, double coefficients, bool is_designed) {
    return choose_regression({rows, coefficients, false, [=] { return is_designed; }}).method;
  };
  EXPECT_EQ(method(7, 2, false), residual);
  EXPECT_EQ(method(24, 4, true), wild);
  EXPECT_EQ(method(24, 4, false), pairs);
  EXPECT_EQ(method(500, 4, true), pairs);
  EXPECT_EQ(
      choose_regression({.observations = 500, .coefficients = 2, .has_clusters = true}).method,
      wild);
  EXPECT_EQ(choose_regression({.observations = 9, .coefficients = 2, .has_classes = true}).method,
            pairs);
}

}  // namespace
}  // namespace restrap::testing
