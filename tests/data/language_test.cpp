#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

Record evaluated(const std::string& formula) {
  static const Numbers dose = {1, 2, 4, 9};
  static const Numbers before = {0.1, 0.2, 0.7, 1.1};
  static const Numbers after = {0.3, 0.4, 0.9, 1.5};
  static const Texts arm = {"a", "b", "b", "b c"};
  static const Texts guess = {"b", "b", "a", "b c"};
  return ci(
      {{"dose", dose}, {"before", before}, {"after (mg/l)", after}, {"arm", arm}, {"guess", guess}},
      formula, {.interval = {"none"}, .resamples = 2});
}

void expect_values(const std::vector<std::pair<const char*, double>>& cases) {
  for (const auto& [formula, value] : cases) {
    EXPECT_TRUE(near(evaluated(formula).results[0].estimate, value, 1e-14)) << formula;
  }
}

TEST(FormulaValues, OperatorsBindAsInMathematics) {
  expect_values({{"1 + 2 * mean(dose)", 9},
                 {"(1 + 2) * mean(dose)", 12},
                 {"10 - mean(dose) - 1", 5},
                 {"16 / mean(dose) / 2", 2},
                 {"-mean(dose)^2", -16},
                 {"2^-mean(dose)", 0.0625},
                 {"mean(dose)^3^2", 262144},
                 {"1 - -mean(dose)", 5},
                 {"\tmean( dose )*1.5e1", 60},
                 {"sum(-dose^2)", -102},
                 {"sum(1 + dose > 2 * 2)", 2},
                 {"quantile(dose, 1/3)", 2}});
}

TEST(FormulaValues, FunctionsWorkOnRowsAndOnAggregates) {
  expect_values({{"sum(log(dose))", std::log(72)},
                 {"log(sum(dose))", std::log(16)},
                 {"max(exp(dose))", std::exp(9)},
                 {"sum(sqrt(dose))", 6 + std::sqrt(2)},
                 {"sum(abs(dose - 3))", 10},
                 {"abs(1 - sqrt(sum(dose)))", 3},
                 {"MEAN(dose)", 4}});
}

TEST(FormulaValues, ComparisonsAreZeroOrOne) {
  expect_values({{"sum(dose < 2)", 1},
                 {"sum(dose <= 2)", 2},
                 {"sum(dose > 2)", 2},
                 {"sum(dose >= 2)", 3},
                 {"sum(dose == 2)", 1},
                 {"sum(dose != 2)", 3},
                 {"sum(arm == \"b\")", 2},
                 {"sum('b c' != arm)", 3},
                 {"sum(arm == guess)", 2},
                 {"sum(dose * (arm == \"b\"))", 6}});
}

TEST(FormulaValues, DecimalsAreEqualAsTyped) {
  expect_values({{"sum(`after (mg/l)` - before == 0.2)", 3}, {"sum(before * 3 == 0.3)", 1}});
}

TEST(FormulaValues, TextThatMatchesNoRowIsPointedOut) {
  EXPECT_TRUE(mentions(warnings_text(evaluated("mean(arm == \"bc\")")), {"'bc'", "b c"}));
}

TEST(FormulaErrors, GiveThePositionAndTheLikelyName) {
  EXPECT_REFUSED(evaluated("1 + meen(dose)"), "meen", "'mean'", "position 5");
  EXPECT_REFUSED(evaluated("mean(dsoe)"), "dsoe", "'dose'", "position 6");
  EXPECT_REFUSED(evaluated("stdev(dose)"), "'sd'");
  EXPECT_REFUSED(evaluated("mean(ln(dose))"), "'log'", "position 6");
  EXPECT_REFUSED(evaluated("before"), "mean(before)");
  EXPECT_REFUSED(evaluated("mean(dose"), "')'", "position 10");
  EXPECT_REFUSED(evaluated("mean(dose))"), "position 11");
  EXPECT_REFUSED(evaluated("mean(dose) +"), "position 13");
  EXPECT_REFUSED(evaluated("mean(dose = 2)"), "==", "position 11");
  EXPECT_REFUSED(evaluated("mean(body weight)"), "backticks", "position 11");
  EXPECT_REFUSED(evaluated("mean(`dose)"), "never closed", "position 6");
  EXPECT_REFUSED(evaluated("mean(1 < dose < 3)"), "chained", "position 15");
  EXPECT_REFUSED(evaluated(""), "position 1");
}

TEST(FormulaErrors, SayWhatAnAggregateTakes) {
  EXPECT_REFUSED(evaluated("cor(dose)"), "2 arguments");
  EXPECT_REFUSED(evaluated("mean(dose, before)"), "1 argument");
  EXPECT_REFUSED(evaluated("quantile(dose, 95)"), "95", "0 to 1");
  EXPECT_REFUSED(evaluated("quantile(dose, before)"), "number");
  EXPECT_REFUSED(evaluated("p101(dose)"), "p100");
  EXPECT_REFUSED(evaluated("trimmed_mean(dose, 0.5)"), "below 0.5");
  EXPECT_REFUSED(evaluated("mean(dose - mean(dose))"), "inside");
  EXPECT_REFUSED(evaluated("count(dose > 1)"), "sum");
  EXPECT_REFUSED(evaluated("1 + 1"), "aggregate");
  EXPECT_REFUSED(evaluated("mean"), "dose", "before");
}

TEST(FormulaErrors, NameTheRowWithoutAValue) {
  EXPECT_REFUSED(evaluated("mean(1 / (dose - 4))"), "row 3");
  EXPECT_REFUSED(evaluated("mean(log(2 - dose))"), "row 2");
  EXPECT_REFUSED(evaluated("geomean(dose - 1)"), "geomean", "row 1");
  EXPECT_REFUSED(evaluated("weighted_mean(dose, 5 - dose)"), "-4", "row 4");
  EXPECT_REFUSED(evaluated("mean(arm)"), "'arm'", "row 1");
}

TEST(FormulaErrors, AHugeFormulaIsRefusedAndTheLongestChainWorks) {
  EXPECT_REFUSED(evaluated(std::string(900, '(') + "mean(dose)"), "deep");
  EXPECT_REFUSED(evaluated(std::string(900, '-') + "mean(dose)"), "deep");
  EXPECT_REFUSED(evaluated(std::string(1'000'000, ' ')), "limit");
  std::string chain;
  for (int term = 0; term < 900; ++term) chain += "+1";
  EXPECT_EQ(evaluated("mean(dose" + chain + ")").results[0].estimate, 904);
}

}  // namespace
}  // namespace restrap::testing
