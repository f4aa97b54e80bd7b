#include <algorithm>

#include "design/schemes/draws.hpp"
#include "helpers/assertions.hpp"
#include "helpers/bound_formula.hpp"
#include "helpers/textbook.hpp"
#include "statistic/leaves/quantile_variance.hpp"
#include "statistic/leaves/ranked_leaf.hpp"

namespace restrap::testing {
namespace {

// Each aggregate on tied and on distinct data, under resamples of it.
void each_draw(const std::function<void(const Textbook&, const BoundFormula&, const Draw&,
                                        const Numbers& x, const Numbers& y)>& check) {
  const std::vector<std::pair<Numbers, Numbers>> data = {
      {kSmallX, kSmallY},
      {affine(integers(40, 4, 1), 0.1, 1), affine(integers(40, 3, 2), 1, 1)},
      {lognormal(50, 3), exponential(50, 4)}};
  for (const auto& [x, y] : data) {
    for (const Textbook& aggregate : textbook_aggregates()) {
      SCOPED_TRACE(aggregate.formula);
      const BoundFormula bound(aggregate.formula, x, y, Design(x.size()));
      Randomness random(Key(1), 0);
      Draw draw(bound.part().design());
      for (int round = 0; round < 8; ++round) {
        check(aggregate, bound, draw, repeated(x, draw.weights), repeated(y, draw.weights));
        redraw(random, draw);
      }
    }
  }
}

TEST(AggregateLeaves, AValueUnderWeightsIsThatOfTheRepeatedRows) {
  each_draw([](const Textbook& aggregate, const BoundFormula& bound, const Draw& draw,
               const Numbers& x, const Numbers& y) {
    Progress progress;
    Evaluator evaluator(bound.plan(), false);
    DrawEvaluator()(bound.part(), 0, draw, 0, evaluator, progress);
    evaluator.run(1);
    EXPECT_NEAR(evaluator.values()[0], aggregate.value(x, y), 1e-10);
  });
}

TEST(AggregateLeaves, LeavingOutARowOfAResampleMatchesRecomputing) {
  each_draw([](const Textbook&, const BoundFormula& bound, const Draw& draw, const Numbers&,
               const Numbers&) {
    for (size_t index = 0; index < bound.part().size(); ++index) {
      const Leaf& leaf = bound.part().leaf(index);
      Numbers shortcut(draw.weights.size());
      ASSERT_TRUE(leaf.without_each_row(draw, shortcut));
      Numbers recomputed(shortcut.size());
      for (size_t row = 0; row < shortcut.size(); ++row) {
        Draw reduced = draw;
        reduced.weights[row] -= 1;
        reduced.settle();
        if (draw.weights[row] == 0) shortcut[row] = 0;
        if (draw.weights[row] > 0) recomputed[row] = leaf.value(reduced);
      }
      EXPECT_TRUE(all_near(shortcut, recomputed));
    }
  });
}

void expect_clusters_left_out(const Leaf& leaf, const Design& design) {
  Numbers recomputed;
  for (size_t unit = 0; unit < design.units(); ++unit) {
    Draw reduced(design);
    reduced.cluster_weights[unit] = 0;
    reduced.settle();
    recomputed.push_back(leaf.value(reduced));
  }
  Progress progress;
  EXPECT_TRUE(all_near(without_each_unit(leaf, Draw(design), progress), recomputed));
}

TEST(AggregateLeaves, SpearmanLeavesOutSmallClustersByTheirPairs) {
  Design counted = uneven_clusters(400);
  counted.counts = affine(integers(400, 4, 5), 1, 1);
  for (const Design& design : {uneven_clusters(400), counted}) {
    for (const Numbers& x : {lognormal(400, 3), integers(400, 4, 1)}) {
      const BoundFormula bound("spearman(x, y)", x, plus(x, integers(400, 3, 2)), design);
      Progress progress;
      Numbers out(design.units());
      EXPECT_TRUE(bound.part().leaf(0).recompute_together(Draw(design), progress, out));
      expect_clusters_left_out(bound.part().leaf(0), design);
    }
  }
}

void expect_masked_clusters_left_out(const Numbers& x, const Design& design) {
  const Variable a(Numbers(x), design);
  const Variable b(plus(x, integers(150, 3, 2)), design);
  const Variable mask(integers(150, 2, 6), design);
  for (const Aggregate& aggregate : catalogue()) {
    if (aggregate.metric != nullptr || aggregate.traits.needs_order) continue;
    SCOPED_TRACE(aggregate.name);
    Graph graph;
    Part part({{}, design}, graph);
    part.weigh_by(mask);
    aggregate.build(part, {a, b, 0.2});
    expect_clusters_left_out(part.leaf(0), design);
  }
}

TEST(AggregateLeaves, LeavingOutAClusterMatchesRecomputing) {
  Design counted = uneven_clusters(150);
  counted.counts = affine(integers(150, 4, 5), 1, 1);
  Design lopsided(150);
  lopsided.clusters = {{0, 140}, {140, 143}, {143, 150}};
  lopsided.strata = {{0, 3}};
  for (const Design& design : {uneven_clusters(150), counted, lopsided}) {
    for (const Numbers& x : {lognormal(150, 3), affine(integers(150, 4, 1), 0.1, 1)}) {
      for (const Textbook& aggregate : textbook_aggregates()) {
        SCOPED_TRACE(aggregate.formula);
        const BoundFormula bound(aggregate.formula, x, plus(x, integers(150, 3, 2)), design);
        for (size_t index = 0; index < bound.part().size(); ++index) {
          expect_clusters_left_out(bound.part().leaf(index), design);
        }
      }
      const Ranking ranking = ranking_of(x);
      expect_masked_clusters_left_out(x, design);
      for (const char* formula : {"autocor(x, 1)", "autocor(x, 12)"}) {
        expect_clusters_left_out(BoundFormula(formula, x, x, design).part().leaf(0), design);
      }
      for (const RankScore score : {RankScore::auc, RankScore::average_precision}) {
        expect_clusters_left_out(RankedLeaf(score, integers(150, 2, 4), ranking), design);
      }
    }
  }
}

double exact_variance(Numbers values, double q) {
  std::sort(values.begin(), values.end());
  const QuantileVariance spread(q, values.size());
  const auto rank = static_cast<size_t>(q * (values.size() - 1.0));
  return spread.variance(std::span(values).subspan(rank - spread.lead(), spread.width()));
}

TEST(AggregateQuantileSpread, IsTheVarianceOverAllResamples) {
  for (const Numbers& x :
       {Numbers{3, 8}, lognormal(4, 1), lognormal(5, 2), Numbers{1, 2, 2, 2, 9}}) {
    for (const double q : {0.0, 0.1, 0.25, 0.5, 0.62, 0.99, 1.0}) {
      const Numbers all = every_resample(
          x.size(), [&](const Picks& rows) { return quantile_of(picked(x, rows), q); });
      EXPECT_TRUE(near(exact_variance(x, q), variance_of(all) * (1 - 1.0 / all.size()))) << q;
    }
  }
}

TEST(AggregateQuantileSpread, ItsWindowLosesNothingInALargeSample) {
  const Numbers x = lognormal(5000, 1);
  for (const auto& [formula, q] : {std::pair("median(x)", 0.5), {"p99.9(x)", 0.999}}) {
    Progress progress;
    const BoundFormula bound(formula, x, x, Design(x.size()));
    const Numbers drawn =
        resample(bound.plan(), Key(1), 200'000, false, Workers(1, progress)).values;
    EXPECT_TRUE(has_moments(drawn, mean_of(drawn), exact_variance(x, q))) << formula;
  }
}

}  // namespace
}  // namespace restrap::testing
