// Whatever route a formula and a design take, the replicates follow the enumerated distribution.
#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

const Numbers kFiveX = {1.3, 7.1, 2.9, 18.7, 2.9};
const Numbers kFiveY = {2, 3, 1.5, 11, 5};
const Texts kOneOfEachRoute = {"sum(x) / sum(y)", "sd(x)", "median(x)", "gini(x)"};

struct Resamples {
  std::vector<Picks> rows;
  Numbers chances;

  void add(Picks picks, double chance = 1) {
    rows.push_back(std::move(picks));
    chances.push_back(chance);
  }
};

Numbers replicates_of(const Data& data, const Statistics& statistic, Options options) {
  options.interval = {"none"};
  options.seed = 1;
  return ci(data, statistic, options).results[0].replicates;
}

// `design` is a column d that the options may name.
void expect_enumerated(const Resamples& all, const Options& options, const Numbers& design = kFiveX,
                       const Texts& formulas = kOneOfEachRoute) {
  const Data data = {{"x", kFiveX}, {"y", kFiveY}, {"d", design}};
  for (const std::string& formula : formulas) {
    const Textbook& aggregate = textbook(formula);
    Numbers outcomes;
    for (const Picks& rows : all.rows) {
      outcomes.push_back(aggregate.value(picked(kFiveX, rows), picked(kFiveY, rows)));
    }
    EXPECT_TRUE(follows(replicates_of(data, formula, options), outcomes, all.chances)) << formula;
  }
}

// The rows of each resample of `units`, where each place of a resample draws from its own list.
Resamples drawn_units(const std::vector<Picks>& units, const std::vector<Picks>& choices) {
  Resamples all;
  each_sequence(choices.size(), units.size(), [&](const Picks& drawn) {
    Picks rows;
    for (size_t place = 0; place < drawn.size(); ++place) {
      if (std::count(choices[place].begin(), choices[place].end(), drawn[place]) == 0) return;
      rows.insert(rows.end(), units[drawn[place]].begin(), units[drawn[place]].end());
    }
    all.add(rows);
  });
  return all;
}

Texts every_formula() {
  Texts formulas;
  for (const Textbook& aggregate : textbook_aggregates()) formulas.emplace_back(aggregate.formula);
  return formulas;
}

TEST(RouteEnumeration, EveryAggregateOfIndependentRows) {
  Resamples all;
  each_sequence(5, 5, [&](const Picks& rows) { all.add(rows); });
  expect_enumerated(all, {.resamples = 20'000}, kFiveX, every_formula());
}

TEST(RouteEnumeration, EveryAggregateOfClusters) {
  const Picks any = {0, 1, 2};
  expect_enumerated(drawn_units({{0, 3}, {1}, {2, 4}}, {any, any, any}),
                    {.cluster = "d", .resamples = 2000}, {7, 8, 9, 7, 9}, every_formula());
}

TEST(RouteEnumeration, Strata) {
  const Picks even = {0, 2, 4};
  const Picks odd = {1, 3};
  expect_enumerated(drawn_units({{0}, {1}, {2}, {3}, {4}}, {even, even, even, odd, odd}),
                    {.strata = {"d"}}, {0, 1, 0, 1, 0});
}

TEST(RouteEnumeration, Counts) {
  const Picks any = {0, 1, 2, 3, 4};
  expect_enumerated(drawn_units({{0}, {0}, {2}, {3}, {3}}, {any, any, any, any, any}),
                    {.counts = "d"}, {2, 0, 1, 2, 0});
}

TEST(RouteEnumeration, CircularAndMovingBlocksAreCutToLength) {
  for (const auto& [block, starts] : {std::pair("circular:2", 5), {"moving:2", 4}}) {
    Resamples all;
    each_sequence(3, starts, [&](const Picks& first) {
      all.add({first[0], (first[0] + 1) % 5, first[1], (first[1] + 1) % 5, first[2]});
    });
    expect_enumerated(all, {.block = block});
  }
}

// Each row is followed by the next one, or with a chance of 1/2.5 by any.
TEST(RouteEnumeration, StationaryBlocks) {
  Resamples all;
  each_sequence(5, 5, [&](const Picks& rows) {
    double chance = 1;
    for (size_t i = 1; i < 5; ++i) chance *= 0.4 / 5 + (rows[i] == (rows[i - 1] + 1) % 5 ? 0.6 : 0);
    all.add(rows, chance);
  });
  expect_enumerated(all, {.block = "stationary:2.5", .resamples = 20'000});
}

TEST(RouteEnumeration, BlocksFollowTheTimeColumn) {
  const Picks in_time = {3, 0, 4, 2, 1};
  Resamples all;
  each_sequence(2, 3, [&](const Picks& first) {
    all.add({in_time[first[0]], in_time[first[0] + 1], in_time[first[0] + 2], in_time[first[1]],
             in_time[first[1] + 1]});
  });
  expect_enumerated(all, {.time = "d", .block = "moving:3"}, {20, 50, 40, 10, 30});
}

TEST(RouteEnumeration, Subsamples) {
  Resamples all;
  each_sequence(3, 5, [&](const Picks& rows) {
    if (rows[0] < rows[1] && rows[1] < rows[2]) all.add(rows);
  });
  Texts formulas = every_formula();  // but for totals, which are scaled up to the whole sample
  std::erase(formulas, "count(x)");
  std::erase(formulas, "sum(x)");
  expect_enumerated(all, {.subsample = 3}, kFiveX, formulas);
}

TEST(RouteEnumeration, SubsamplesOfASeriesAreUnbrokenRuns) {
  const Resamples runs = {{{0, 1, 2}, {1, 2, 3}, {2, 3, 4}}, {1, 1, 1}};
  expect_enumerated(runs, {.block = "circular:1", .subsample = 3});
}

TEST(RouteEnumeration, AFunctionSeesBlocksInOrder) {
  const auto digits = [](std::span<const double> x) {
    return ((x[0] * 10 + x[1]) * 10 + x[2]) * 10 + x[3];
  };
  Numbers outcomes;
  each_sequence(2, 4, [&](const Picks& first) {
    const Picks rows = {first[0], (first[0] + 1) % 4, (first[0] + 2) % 4, first[1]};
    outcomes.push_back(digits(picked(sequence(4), rows)));
  });
  EXPECT_TRUE(follows(replicates_of(sequence(4), digits, {.block = "circular:3"}), outcomes));
}

// The jitter keeps equal rows from being merged, and rounds away.
TEST(RouteEnumeration, TheDrawsOfAnySetOfRowsAreBinomial) {
  for (const size_t n : {30, 48, 49, 700, 8192, 8193, 25'000}) {
    for (const size_t marked : {size_t{1}, n / 3}) {
      Numbers x = affine(uniform(n, n), 1e-6, 0);
      for (size_t i = n - marked; i < n; ++i) x[i] += 1;
      Numbers sums =
          replicates_of(x, "sum", {.independent = true, .resamples = n > 1000 ? 2000 : 30'000});
      for (double& sum : sums) sum = std::round(sum);
      EXPECT_TRUE(follows(sums, sequence(n + 1), binomial_chances(n, 1.0 * marked / n))) << n;
    }
  }
}

TEST(RouteEnumeration, MergedAndExpandedCountsAreBinomial) {
  const Numbers x = {0, 1};
  const Numbers few = {700, 300};
  const Data expanded = {{"x", x}, {"k", few}};
  EXPECT_TRUE(follows(replicates_of(expanded, "sum(x)", {.counts = "k"}), sequence(1001),
                      binomial_chances(1000, 0.3)));
  const Numbers many = {4900, 100};
  const Data counted = {{"x", x}, {"k", many}};
  const Numbers chances = binomial_chances(5000, 0.02);
  EXPECT_TRUE(follows(replicates_of(counted, "sum(x)", {.counts = "k"}), sequence(5001), chances));
  EXPECT_TRUE(follows(replicates_of(repeated(x, many), "sum", {}), sequence(5001), chances));
}

// So many rows are sorted before they are scanned, which must keep the columns together.
TEST(RouteEnumeration, AScanOfALargeSampleHasItsAnalyticError) {
  const Numbers x = uniform(210'000, 1);
  const Numbers y = plus(x, uniform(210'000, 2));
  const Data data = {{"x", x}, {"y", y}};
  const Result result =
      ci(data, "trimmed_mean(y, 0) - mean(x)", {.interval = {"none"}, .resamples = 128, .seed = 1})
          .results[0];
  EXPECT_TRUE(has_moments(result.replicates, result.estimate, 1.0 / 12 / 210'000));
}

// The middle of 2001 draws is at most j when at least 1001 of them are.
TEST(RouteEnumeration, TheMedianOfALargeSample) {
  constexpr size_t kRows = 2001;
  Numbers chances(kRows);
  double so_far = 0;
  for (size_t j = 850; j < 1150; ++j) {
    const double at_most =
        sum_of(std::span<const double>(binomial_chances(kRows, (j + 1.0) / kRows)).subspan(1001));
    chances[j] = std::max(0.0, at_most - std::exchange(so_far, at_most));
  }
  EXPECT_TRUE(follows(replicates_of(sequence(kRows), "median", {.resamples = 50'000}),
                      sequence(kRows), chances));
}

}  // namespace
}  // namespace restrap::testing
