// Eight resamples side by side give what each gives alone.
#include "engine/routes/wide.hpp"

#include "design/schemes/wide_batch.hpp"
#include "helpers/assertions.hpp"
#include "helpers/bound_formula.hpp"
#include "helpers/textbook.hpp"
#include "statistic/leaves/masked_leaf.hpp"
#include "statistic/leaves/quantile_leaf.hpp"

namespace restrap::testing {
namespace {

std::vector<Design> designs_of(size_t rows) {
  std::vector<Design> designs = {Design(rows), Design(rows), uneven_clusters(rows)};
  designs[1].strata = {{0, rows / 3}, {rows / 3, rows}};
  for (size_t i = 0; i < 3; ++i) {
    designs.push_back(designs[i]);
    designs.back().scheme.blocks = Blocks{static_cast<Blocks::Kind>(i), 2};
    designs.push_back(designs[i]);
    designs.back().scheme.subsample = designs[i].units() / 2 + 1;
  }
  return designs;
}

Numbers first_lanes(const LaneValues& lanes) { return {lanes.begin(), lanes.begin() + 2 * kWide}; }

Numbers expect_as_alone(const Plan& plan, bool errors) {
  const Part& part = plan.parts()[0];
  Progress progress;
  Evaluator together(plan, errors);
  Evaluator alone(plan, errors);
  WideEvaluator evaluate(part, 0, progress);
  Draw one(part.design());
  WideBatch(part.design(), Key(1), progress)
      .for_each({0, 2 * kWide}, [&](size_t first, const WideDraw& draw) {
        evaluate(draw, first, together);
        for (size_t lane = 0; lane < kWide; ++lane) {
          draw.copy_lane(lane, one);
          EXPECT_EQ(one.size, draw.size[lane]);
          DrawEvaluator()(part, 0, one, first + lane, alone, progress);
        }
      });
  together.run();
  alone.run();
  EXPECT_TRUE(all_near(first_lanes(together.values()), first_lanes(alone.values())));
  EXPECT_TRUE(all_near(first_lanes(together.errors()), first_lanes(alone.errors()), 1e-7));
  return first_lanes(together.errors());
}

const Texts kScans = {"median(x)",
                      "iqr(x) / sd(y)",
                      "min(x) + max(y)",
                      "mad(x)",
                      "spearman(x, y)",
                      "kendall(x, y)",
                      "trimmed_mean(x, 0.2)",
                      "gini(x)",
                      "winsorised_mean(x, 0.2)"};

TEST(WideRoute, EqualsOneResampleAtATime) {
  for (const size_t rows : {9, 41, 300, 9000}) {
    for (const Numbers& x : {lognormal(rows, 1), affine(integers(rows, 4, 2), 0.1, 1)}) {
      for (const Design& design : designs_of(rows)) {
        if (rows > 1000 && !design.is_simple()) continue;
        for (const std::string& formula : kScans) {
          SCOPED_TRACE(formula + " of " + std::to_string(rows));
          const BoundFormula bound(formula, x, plus(x, integers(rows, 5, 3)), design);
          expect_as_alone(bound.plan(), false);
          expect_as_alone(bound.plan(), true);
        }
      }
    }
  }
}

TEST(WideRoute, GivesTheSameBitsOnEveryInstructionSet) {
  const Numbers x = lognormal(70, 1);
  for (const std::string& formula : kScans) {
    Numbers first;
    on_each_target([&] {
      const Numbers errors =
          expect_as_alone(BoundFormula(formula, x, uniform(70, 2), Design(70)).plan(), true);
      if (first.empty()) first = errors;
      EXPECT_EQ(errors, first) << formula;
    });
  }
}

TEST(WideRoute, AMaskedLeafSeesOnlyItsRows) {
  const Design design = uneven_clusters(90);
  const Variable x(lognormal(90, 1), design);
  const MaskedLeaf leaf(std::make_unique<QuantileLeaf>(x, 0.4), integers(90, 2, 2));
  Progress progress;
  Draw one(design);
  WideBatch(design, Key(1), progress).for_each({0, kLanes}, [&](size_t, const WideDraw& draw) {
    Wide values;
    ASSERT_TRUE(leaf.side_by_side(draw, values, {}));
    for (size_t lane = 0; lane < kWide; ++lane) {
      draw.copy_lane(lane, one);
      EXPECT_EQ(values[lane], leaf.value(one));
    }
  });
}

TEST(WideRoute, TakesTheWeightsOfStrata) {
  Design design(60);
  design.strata = {{0, 20}, {20, 60}};
  for (const std::string& formula : kScans) {
    SCOPED_TRACE(formula);
    const Definition definition{Statistic(formula)};
    const Plan plan(
        {{{lognormal(60, 1), lognormal(60, 2), repeated({1.6, 0.7}, {20, 40})}, design}},
        [&](Parts& parts) {
          parts[0].weigh_by(parts[0].variable(2));
          return definition.build(parts[0]);
        });
    expect_as_alone(plan, false);
    expect_as_alone(plan, true);
  }
}

TEST(WideRoute, DrawsTheBlocksOfTheGeneralRoute) {
  const Numbers x = lognormal(100, 1);
  for (const Design& design : designs_of(100)) {
    if (!design.scheme.blocks) continue;
    for (const char* formula : {"autocor(x, 2)", "gini(x)"}) {
      const BoundFormula bound(formula, x, x, design);
      EXPECT_TRUE(all_near(bound.by_route(wide_route, 70, false).values,
                           bound.by_route(general_route, 70, false).values));
    }
  }
}

}  // namespace
}  // namespace restrap::testing
