// Formulas that mean the same, or differ only in their units, get the same answer.
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

constexpr size_t kRows = 48;

struct Study {
  Numbers x = affine(lognormal(kRows, 1), 2, 1);
  Numbers y = plus(x, lognormal(kRows, 2));
  Numbers g = repeated({0, 1, 0, 1}, {16, 8, 8, 16});
  Numbers s = repeated({0, 1}, {24, 24});
  Texts within = runs(kRows, 4);
  Numbers across = integers(kRows, 9, 3);
  Numbers k = affine(integers(kRows, 3, 4), 1, 1);
  Numbers pair;

  Study() {
    std::array<double, 2> seen{};
    for (const double group : g) pair.push_back(seen[group == 0 ? 0 : 1]++);
  }
  Data data() const {
    return {{"x", x},           {"y", y},           {"g", g}, {"s", s},
            {"within", within}, {"across", across}, {"k", k}, {"pair", pair}};
  }
};

const std::vector<Options> kDesigns = {{},
                                       {.strata = {"s"}},
                                       {.cluster = "within"},
                                       {.cluster = "across"},
                                       {.counts = "k"},
                                       {.block = "circular:3"},
                                       {.paired = "pair"}};

Result answer(const std::string& formula, Options options, std::string_view effect) {
  static const Study study;
  options.resamples = 200;
  options.seed = 1;
  options.threads = 1;
  if (effect.empty()) return test(study.data(), formula, options).results[0];
  options.by = "g";
  options.effect = effect;
  return compare(study.data(), formula, options).results[0];
}

// `changed` should be `plain` times the scale, plus the offset.
void expect_alike(const Result& changed, const Result& plain, double scale = 1, double offset = 0) {
  const Interval& own = changed.intervals[0];
  const Interval& base = plain.intervals[0];
  EXPECT_EQ(own.method, base.method);
  EXPECT_EQ(changed.test->method, plain.test->method);
  EXPECT_TRUE(near(changed.test->p, plain.test->p, 1e-6));
  EXPECT_TRUE(
      near(scale > 0 ? changed.test->p_less : changed.test->p_greater, plain.test->p_less, 1e-6));
  const auto [low, high] = std::minmax({scale * base.low + offset, scale * base.high + offset});
  EXPECT_TRUE(all_near(
      Numbers{changed.estimate, own.low, own.high, changed.se},
      Numbers{scale * plain.estimate + offset, low, high, std::abs(scale) * plain.se}, 1e-5));
  EXPECT_TRUE(own.low <= changed.estimate && changed.estimate <= own.high);
}

TEST(Spelling, UnitsChangeNothingElseOverTheCatalogueDesignsAndEffects) {
  for (const Textbook& aggregate : textbook_aggregates()) {
    std::string formula = aggregate.formula;
    if (formula.starts_with("count") || formula.starts_with("autocor")) continue;
    if (formula.find(" - ") != std::string::npos) formula.insert(0, "(") += ")";
    for (Options design : kDesigns) {
      SCOPED_TRACE(formula + " " + design.cluster + design.counts + design.block + design.paired +
                   (design.strata.empty() ? "" : "s"));
      for (const char* effect : {"difference", "ratio", "percent"}) {
        const Result plain = answer(formula, design, effect);
        expect_alike(answer("-" + formula + " / 8", design, effect), plain,
                     effect[0] == 'd' ? -0.125 : (effect[0] == 'r' ? 1 : -1));
      }
      expect_alike(answer("100 * " + formula + " + 32", design, "difference"),
                   answer(formula, design, "difference"), 100);
      if (!design.paired.empty()) continue;
      design.null = 0.5;
      const Result plain = answer(formula, design, "");
      design.null = 1 - 4 * 0.5;
      expect_alike(answer("1 - 4 * " + formula, design, ""), plain, -4, 1);
    }
  }
}

TEST(Spelling, FormulasThatMeanTheSameAgree) {
  for (const auto& [formula, other] : {std::pair("mean(x)", "sum(x) / count(x)"),
                                       {"mean(x - y)", "mean(x) - mean(y)"},
                                       {"100 * mean(x > 3)", "mean(100 * (x > 3))"},
                                       {"sd(x)", "sqrt(var(x))"},
                                       {"var(x)", "sd(x)^2"},
                                       {"cv(x)", "sd(x) / mean(x)"},
                                       {"iqr(x)", "p75(x) - p25(x)"},
                                       {"median(x)", "quantile(x, 0.5)"},
                                       {"geomean(x)", "exp(mean(log(x)))"},
                                       {"weighted_mean(x, y)", "sum(x * y) / sum(y)"},
                                       {"rmse(x, y)", "sqrt(mean((x - y)^2))"},
                                       {"mae(x, y)", "mean(abs(x - y))"},
                                       {"cor(x, y)", "cov(x, y) / (sd(x) * sd(y))"},
                                       {"slope(y, x)", "cov(x, y) / var(x)"}}) {
    for (Options design : kDesigns) {
      SCOPED_TRACE(std::string(other) + " " + design.cluster + design.counts + design.block +
                   design.paired + (design.strata.empty() ? "" : "s"));
      for (const char* effect : {"difference", "ratio"})
        expect_alike(answer(other, design, effect), answer(formula, design, effect));
      design.null = 0.9;
      if (design.paired.empty())
        expect_alike(answer(other, design, ""), answer(formula, design, ""));
    }
  }
}

TEST(Spelling, EffectsWithNoUnitsKeepOnlyTheSign) {
  for (const Options& design : kDesigns) {
    for (const char* effect : {"hedges-g", "cliffs-delta"})
      expect_alike(answer("5 - 2 * mean(x)", design, effect), answer("mean(x)", design, effect),
                   -1);
  }
}

}  // namespace
}  // namespace restrap::testing
