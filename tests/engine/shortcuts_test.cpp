// Each fast route's replicates and standard errors, against the general route and known moments.
#include "engine/extracts.hpp"
#include "helpers/assertions.hpp"
#include "helpers/bound_formula.hpp"
#include "helpers/textbook.hpp"

namespace restrap::testing {
namespace {

using MakeRoute = Route (*)(const PartJob&);

BoundFormula on_skewed_data(const std::string& formula, const Design& design) {
  const Numbers x = exponential(design.rows, 1);
  return {formula, x, plus(x, uniform(design.rows, 2)), design};
}

// The sum with a multiple of the errors shows whether each error goes with its own replicate.
void expect_as_general(MakeRoute fast, const Design& design, const Texts& formulas, size_t count) {
  for (const std::string& formula : formulas) {
    const BoundFormula bound = on_skewed_data(formula, design);
    const Replicates ours = bound.by_route(fast, 2 * count);
    const Replicates general = bound.by_route(general_route, count);
    const double scale = -sd_of(general.values) / sd_of(general.errors);
    SCOPED_TRACE(formula + " of " + std::to_string(design.rows));
    EXPECT_TRUE(same_distribution(ours.values, general.values));
    EXPECT_TRUE(same_distribution(ours.errors, general.errors));
    EXPECT_TRUE(same_distribution(plus(ours.values, affine(ours.errors, scale, 0)),
                                  plus(general.values, affine(general.errors, scale, 0))));
  }
}

// These routes take the same draws as the general one, so they must agree one by one.
void expect_equal_to_general(MakeRoute fast, const Design& design) {
  for (const char* formula : {"mean(x)", "sd(x)", "cor(x, y)", "sum(x) / sum(y)", "sum(x)"}) {
    const BoundFormula bound = on_skewed_data(formula, design);
    const Replicates ours = bound.by_route(fast, 150);
    const Replicates general = bound.by_route(general_route, 150);
    EXPECT_TRUE(all_near(ours.values, general.values)) << formula;
    EXPECT_TRUE(all_near(ours.errors, general.errors, 1e-7)) << formula;
  }
}

Design in_two_strata(Design design) {
  design.strata = {{0, design.units() / 3}, {design.units() / 3, design.units()}};
  return design;
}

TEST(RouteShortcuts, SumsAreDistributedAsOnTheGeneralRoute) {
  const Texts formulas = {"mean(x)", "sd(x)", "cor(x, y)"};
  expect_as_general(sums_route, Design(20), formulas, 4000);
  expect_as_general(sums_route, Design(300), formulas, 3000);
  expect_as_general(sums_route, Design(9000), {"mean(x)"}, 1000);
  expect_as_general(sums_route, in_two_strata(uneven_clusters(180)), formulas, 3000);
}

TEST(RouteShortcuts, OrderStatisticsAreDistributedAsOnTheGeneralRoute) {
  expect_as_general(order_route, Design(12), {"median(x)", "p90(x)", "max(x)", "min(x)"}, 4000);
  expect_as_general(order_route, Design(1000), {"median(x)", "p99(x)", "iqr(x)"}, 2000);
}

// Long blocks of sorted rows often miss all the extreme values, and so leave the band.
TEST(RouteShortcuts, BandsEqualTheGeneralRoute) {
  std::vector<Design> designs = {uneven_clusters(3000), in_two_strata(uneven_clusters(3000))};
  using enum Blocks::Kind;
  for (const Blocks blocks : {Blocks{stationary, 9}, Blocks{moving, 700}, Blocks{circular, 40}}) {
    for (Design design : {Design(3000), in_two_strata(Design(3000))}) {
      design.scheme.blocks = blocks;
      designs.push_back(design);
    }
  }
  Numbers bunched = sequence(3000);
  std::fill_n(bunched.begin() + 2000, 30, 9000);
  for (const Numbers& x : {exponential(3000, 1), integers(3000, 5, 2), bunched}) {
    for (const Design& design : designs) {
      const BoundFormula bound("p99(x) + 3 * median(x) + 7 * min(x) + 11 * max(x)", x, x, design);
      EXPECT_EQ(bound.by_route(band_route, 200, false).values,
                bound.by_route(general_route, 200, false).values);
    }
  }
}

TEST(RouteShortcuts, BlockSumsEqualTheGeneralRoute) {
  using enum Blocks::Kind;
  for (const Blocks::Kind kind : {stationary, circular, moving}) {
    for (Design design : {Design(101), in_two_strata(uneven_clusters(150))}) {
      design.scheme.blocks = Blocks{kind, 4};
      expect_equal_to_general(block_sums_route, design);
    }
  }
}

TEST(RouteShortcuts, SubsamplesAreDistributedAsOnTheGeneralRoute) {
  for (Design design : {Design(101), in_two_strata(uneven_clusters(150)), Design(4000)}) {
    design.scheme.subsample = 15;
    expect_as_general(subsample_sums_route, design, {"mean(x)", "cor(x, y)"}, 2000);
    expect_as_general(wide_route, design, {"gini(x)"}, 1000);
  }
}

TEST(RouteShortcuts, ExtractsEqualSubsamplesInPlace) {
  Design series(400);
  series.scheme.blocks = Blocks{Blocks::Kind::circular, 3};
  for (Design design : {Design(400), in_two_strata(uneven_clusters(400)), in_two_strata(series)}) {
    design.scheme.subsample = 30;
    for (const char* formula : {"sum(x) + median(y)", "gini(x)", "spearman(x, y)"}) {
      const BoundFormula bound = on_skewed_data(formula, design);
      Progress progress;
      Replicates extracted{Numbers(50), Numbers(50)};
      Extracts(bound.plan(), Key(50), progress)(
          {0, 50}, std::array{BatchOutput{extracted.values, extracted.errors}});
      const Replicates in_place = bound.by_route(wide_route, 50);
      EXPECT_TRUE(all_near(extracted.values, in_place.values)) << formula;
      EXPECT_TRUE(all_near(extracted.errors, in_place.errors, 1e-7)) << formula;
    }
  }
}

TEST(RouteShortcuts, WeightedSumsEqualTheGeneralRoute) {
  for (Design design : {Design(9), in_two_strata(uneven_clusters(50))}) {
    design.scheme.weights = "beta-weights";
    expect_equal_to_general(weighted_sums_route, design);
  }
  Design counted = in_two_strata(Design(30));
  counted.counts = affine(integers(30, 900, 3), 1, 1);
  expect_equal_to_general(weighted_sums_route, counted);
}

TEST(RouteShortcuts, WideDrawsAreDistributedAsOnTheGeneralRoute) {
  for (const Design& design : {Design(60), in_two_strata(uneven_clusters(180))}) {
    expect_as_general(wide_route, design, {"gini(x)", "mean(x) - median(x)"}, 2000);
  }
}

TEST(RouteShortcuts, TheMeanHasItsKnownMomentsAtEverySize) {
  for (const size_t n : {12, 1000, 20'000}) {
    const Numbers x = lognormal(n, n);
    const Replicates drawn =
        BoundFormula("mean(x)", x, x, Design(n)).by_route(sums_route, n > 1000 ? 4000 : 50'000);
    EXPECT_TRUE(has_moments(drawn.values, mean_of(x), variance_of(x) * (n - 1) / n / n)) << n;
  }
}

// Mixing the value with the error tests the two together.
void expect_enumerated_pairs(MakeRoute route, const std::string& formula, const Numbers& x,
                             const std::function<double(const Numbers&)>& error) {
  const Textbook& aggregate = textbook(formula);
  const Numbers outcomes = every_resample(x.size(), [&](const Picks& rows) {
    return aggregate.value(picked(x, rows), {}) + error(picked(x, rows));
  });
  const Replicates drawn = BoundFormula(formula, x, x, Design(x.size())).by_route(route, 20'000);
  EXPECT_TRUE(follows(plus(drawn.values, drawn.errors), outcomes)) << formula;
}

TEST(RouteShortcuts, EachResampleOfAMeanHasItsOwnClassicalError) {
  for (const MakeRoute route : {sums_route, general_route}) {
    expect_enumerated_pairs(route, "mean(x)", {1.3, 7.1, 2.9, 18.7, 4},
                            [](const Numbers& x) { return sd_of(x) / std::sqrt(5); });
  }
}

TEST(RouteShortcuts, EachResampleOfAQuantileHasItsOwnExactBootstrapError) {
  for (const auto& [formula, q] : {std::pair("median(x)", 0.5), {"p90(x)", 0.9}, {"min(x)", 0}}) {
    const auto error = [q = q](const Numbers& x) {
      const auto quantile = [&](const Picks& rows) { return quantile_of(picked(x, rows), q); };
      return sd_of(every_resample(4, quantile)) * std::sqrt(255.0 / 256);
    };
    for (const MakeRoute route : {order_route, general_route}) {
      expect_enumerated_pairs(route, formula, {1.3, 7.1, 2.9, 18.7}, error);
    }
  }
}

}  // namespace
}  // namespace restrap::testing
