// The routes that refit a whole batch, against refitting each of the same resamples.
#include "method/regression/coefficients.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "design/schemes/draws.hpp"
#include "design/schemes/lane_draws.hpp"
#include "helpers/assertions.hpp"
#include "helpers/plain_fits.hpp"
#include "model/coding.hpp"

namespace restrap::testing {
namespace {

// Two columns of numbers, and a category if it has levels.
Regression regression_of(const Design& design, bool has_classes, size_t levels = 0) {
  const Columns x = normal_columns(design.rows, 2, 1);
  std::vector<TermValues> terms = {{{"a", Numbers(x[0])}}, {{"b", Numbers(x[1])}}};
  Numbers codes = sequence(design.rows);
  for (double& code : codes) code = std::fmod(code, static_cast<double>(levels));
  if (levels > 0) terms.insert(terms.begin() + 1, {{"g", std::move(codes), runs(levels, 1)}});
  Response response{plus(x[0], affine(normal(design.rows, 2), 2, 0)), has_classes ? 2U : 0U};
  for (double& value : response.values) value = has_classes ? (value > 0 ? 1 : 0) : value;
  return {code_features(terms, first_rows(design.rows), false), response, design, true};
}

Design in_clusters(size_t clusters) {
  Design design(0);
  for (const double size : integers(clusters, 5, 3)) {
    design.clusters.push_back(
        {design.rows, design.rows + 1 + static_cast<size_t>(size * size * 5)});
    design.rows = design.clusters.back().end;
  }
  design.strata = {{0, clusters}};
  return design;
}

Design in_strata(Design design) {
  design.strata = {{0, 1}, {1, 8}, {8, design.units()}};
  return design;
}

Design with_counts(Design design) {
  design.counts = affine(integers(design.rows, 4, 5), 100, 1);
  return design;
}

// Returns how many of the values were undefined.
size_t expect_refits(const Regression& regression, const std::function<Draw(size_t)>& draw_of) {
  Progress progress;
  const auto found =
      pairs_bootstrap(regression, regression.design(), Key(1), kLanes, Workers(1, progress));
  size_t undefined = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const Draw draw = draw_of(lane);
    const Regression::Refit refit = regression.refit(draw);
    const Vector errors = regression.errors(draw, refit);
    for (size_t j = 0; j < found.size(); ++j) {
      EXPECT_TRUE(near(found[j].values[lane], regression.estimates()[j] + refit.changes[j], 1e-7));
      undefined += std::isnan(refit.changes[j]) ? 1 : 0;
      if (std::isnan(refit.changes[j])) continue;
      EXPECT_NEAR(found[j].errors[lane], errors[j], 1e-4 * errors[j] + 1e-7);
    }
  }
  return undefined;
}

size_t expect_refits_of_units(const Regression& regression) {
  LaneDraws draws(regression.design(), Key(1));
  draws.start(0);
  return expect_refits(regression, [&](size_t lane) { return draws.draw_of(lane); });
}

TEST(PairsInLanes, EqualRefitsUnderEachDesign) {
  for (const bool has_classes : {false, true}) {
    for (const Design& design :
         {Design(150), Design(1100), in_strata(Design(150)), with_counts(Design(70)),
          in_clusters(70), in_strata(in_clusters(20)), with_counts(in_clusters(20))}) {
      EXPECT_EQ(expect_refits_of_units(regression_of(design, has_classes)), 0);
    }
  }
}

TEST(PairsInLanes, LoseWhatARefitLoses) {
  EXPECT_GT(expect_refits_of_units(regression_of(Design(5), false)), 0);
  EXPECT_GT(expect_refits_of_units(regression_of(Design(26), true)), 0);
  EXPECT_GT(expect_refits_of_units(regression_of(Design(90), false, 30)), 0);
  EXPECT_GT(expect_refits_of_units(regression_of(Design(240), true, 14)), 0);
}

TEST(PairsInLanes, EqualRefitsOfBlocks) {
  for (Design design : {Design(200), in_clusters(30)}) {
    for (const auto kind : {Blocks::Kind::stationary, Blocks::Kind::circular}) {
      design.scheme.blocks = Blocks{kind, 7};
      const Regression regression = regression_of(design, false);
      Randomness random(Key(1), 0);
      expect_refits(regression, [&](size_t) {
        Draw draw(regression.design());
        redraw(random, draw);
        return draw;
      });
    }
  }
}

// With many rows, the descents take their slopes from a series.
TEST(CoefficientJackknife, OfALogisticFitEqualsRefits) {
  for (const Design& design : {Design(40), Design(12'000), in_clusters(20)}) {
    const Regression regression = regression_of(design, true);
    Progress progress;
    const auto found = leave_each_unit_out(regression, design, Workers(1, progress));
    for (size_t unit = 0; unit < design.units(); unit += design.units() / 10) {
      Draw rest(design);
      rest.unit_weights()[unit] = 0;
      rest.settle();
      const Vector expected = regression.refit(rest).changes;
      for (size_t j = 0; j < found.size(); ++j) {
        EXPECT_NEAR(found[j].strata[0].changes[unit], expected[j], 2e-9);
      }
    }
  }
}

// Three clusters of equal size trade residuals, so the mean's CR1 error is that of three means.
TEST(ResidualsInLanes, HaveTheErrorsOfEveryResampleOfAFewClusters) {
  const Numbers y = normal(210, 1);
  Design design(y.size());
  design.clusters = {{0, 70}, {70, 140}, {140, 210}};
  design.strata = {{0, 3}};
  Numbers errors;
  for (size_t picks = 0; picks < 27; ++picks) {
    Numbers means;
    for (const size_t pick : {picks % 3, picks / 3 % 3, picks / 9}) {
      means.push_back(mean_of(design.clusters[pick].of(std::span(y))));
    }
    errors.push_back(sd_of(means) * std::sqrt(210.0 / 209 / 3));
  }
  const Regression regression(code_features({}, first_rows(y.size()), false), {y}, design, false);
  Progress progress;
  EXPECT_TRUE(follows(residual_bootstrap(regression, Key(1), 2000, Workers(1, progress))[0].errors,
                      errors));
}

}  // namespace
}  // namespace restrap::testing
