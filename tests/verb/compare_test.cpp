#include <algorithm>
#include <cmath>

#include "helpers/assertions.hpp"
#include "helpers/command.hpp"
#include "helpers/textbook.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

const Numbers kFirstSix(kSmallX.begin(), kSmallX.begin() + 6);
const Numbers kLastSeven(kSmallX.begin() + 6, kSmallX.end());

Result between(const Numbers& a, const Numbers& b, const Statistics& statistic = {},
               Options options = {}) {
  options.seed = options.seed.value_or(1);
  return compare_tables(a, b, statistic, options).results[0];
}

TEST(CompareEffects, AreTheOtherGroupAgainstTheReference) {
  const double a = mean_of(kFirstSix);
  const double b = mean_of(kLastSeven);
  const double pooled = std::sqrt((5 * variance_of(kFirstSix) + 6 * variance_of(kLastSeven)) / 11);
  for (const auto& [effect, value] : {std::pair("difference", b - a),
                                      {"ratio", b / a},
                                      {"percent", 100 * (b / a - 1)},
                                      {"hedges-g", (b - a) / pooled * (1 - 3.0 / 43)},
                                      {"cliffs-delta", 2 * 22.5 / 42 - 1}}) {
    const Result result = between(kFirstSix, kLastSeven, {}, {.effect = effect});
    EXPECT_TRUE(near(result.estimate, value)) << effect;
    EXPECT_LT(result.intervals[0].low, value) << effect;
    EXPECT_GT(result.intervals[0].high, value) << effect;
    EXPECT_GT(result.test->p, 0.5) << effect;
  }
}

// So many rows are sorted before they are permuted, which must keep each with its group and
// stratum.
TEST(CompareLarge, TheObservedStatisticIsThatOfTheRowsAsGiven) {
  constexpr size_t kRows = 200'002;
  const Numbers group = integers(kRows, 2, 1);
  const Numbers x = plus(lognormal(kRows, 2), affine(group, 0.5, 0));
  std::array<Numbers, 2> sides;
  for (size_t row = 0; row < kRows; ++row) sides[group[row] == 0 ? 0 : 1].push_back(x[row]);
  const Options options{.by = "g",
                        .ref = "0",
                        .strata = {"s"},
                        .independent = true,
                        .interval = {"none"},
                        .test_stat = "raw",
                        .resamples = 20};
  const Result result =
      compare({{"x", x}, {"g", group}, {"s", runs(kRows, 70'000)}}, "p90(x)", options).results[0];
  EXPECT_TRUE(
      near(result.test->statistic, quantile_of(sides[1], 0.9) - quantile_of(sides[0], 0.9)));
  EXPECT_EQ(result.test->p, 1.0 / 21);
}

TEST(CompareClassical, MatchesScipy) {
  const Result result = between(kFirstSix, kLastSeven, {}, {.interval = {"t"}});
  const Classical& welch = *result.classical;
  EXPECT_TRUE(
      all_near(Numbers{welch.statistic, welch.p, welch.df, welch.low, result.intervals[0].high},
               Numbers{0.39603753980134304, 0.7002333045916908, 10.202538013181263,
                       -3.622910930349307, 5.194339501777878}));
  const Numbers id = sequence(13);
  const Record pairs = compare_tables({{"x", kSmallX}, {"id", id}}, {{"x", kSmallY}, {"id", id}},
                                      {}, {.paired = "id"});
  EXPECT_TRUE(near(pairs.results[0].classical->p, 0.01514413757454999));
  EXPECT_TRUE(near(pairs.results[0].classical->low, -3.2056858772414643));
  EXPECT_TRUE(near(
      between(kFirstSix, kLastSeven, {}, {.test_stat = "studentized", .effect = "cliffs-delta"})
          .test->statistic,
      0.20387260583233596));
  for (const auto& [stat, value] : {std::pair("raw", 0.3253424810942193),
                                    {"studentized", 0.2668086121783827},
                                    {"rank", 0.43756906077348623}}) {
    const Record record = compare({{"x", kSmallX}, {"g", runs(13, 5)}}, {},
                                  {.by = "g", .test_stat = stat, .resamples = 64});
    EXPECT_TRUE(near(record.omnibus->statistic, value)) << stat;
  }
}

TEST(CompareInvariance, SwappingTheGroupsMirrorsTheAnswer) {
  const Numbers y = affine(kSmallY, 1, 1);
  const Data first = {{"x", kFirstSix}, {"y", std::span(y).first(6)}};
  const Data second = {{"x", kLastSeven}, {"y", std::span(y).last(7)}};
  for (const Textbook& aggregate : textbook_aggregates()) {
    SCOPED_TRACE(aggregate.formula);
    const Options options = {.interval = {"t"}, .exact = true, .resamples = 64};
    const Result one = compare_tables(first, second, aggregate.formula, options).results[0];
    const Result other = compare_tables(second, first, aggregate.formula, options).results[0];
    EXPECT_TRUE(all_near(Numbers{one.estimate, one.intervals[0].low, one.test->statistic,
                                 one.test->p, one.test->p_less},
                         Numbers{-other.estimate, -other.intervals[0].high, -other.test->statistic,
                                 other.test->p, other.test->p_greater}));
  }
}

TEST(CompareInvariance, UnitsAndOffsetsDoNotChangeP) {
  const Numbers a = affine(lognormal(5, 1), 1, 1e9);
  const Numbers b = affine(lognormal(7, 2), 2, 1e9);
  for (const char* formula : {"mean", "median", "sd", "iqr", "trimmed_mean(x, 0.2)"}) {
    for (const char* stat : {"raw", "studentized"}) {
      const auto p = [&](double scale, double offset) {
        const auto moved = [&](const Numbers& x) { return affine(affine(x, 1, offset), scale, 0); };
        return between(moved(a), moved(b), formula, {.test_stat = stat, .resamples = 64}).test->p;
      };
      const double plain = p(1, -1e9);
      EXPECT_EQ((Numbers{p(1, 0), p(1e9, -1e9), p(1e-150, -1e9)}), Numbers(3, plain))
          << formula << " " << stat;
    }
  }
}

TEST(CompareSampled, AgreesWithTheExactPAndIsNeverZero) {
  const Numbers b = affine(kLastSeven, 1, 2);
  for (const char* formula : {"mean", "median", "sd"}) {
    const restrap::Test exact = *between(kFirstSix, b, formula, {.exact = true}).test;
    const restrap::Test sampled = *between(kFirstSix, b, formula, {.no_exact = true}).test;
    EXPECT_FALSE(sampled.exact);
    EXPECT_NEAR(sampled.p, exact.p, 4 * sampled.p_error) << formula;
    EXPECT_TRUE(near(sampled.p_error, std::sqrt(exact.p * (1 - exact.p) / 1e4), 0.1));
  }
  const Record far =
      compare_tables(normal(60, 1), affine(normal(70, 2), 1, 9), {}, {.resamples = 999, .seed = 1});
  EXPECT_EQ(far.results[0].test->p, 0.001);
  EXPECT_TRUE(mentions(warnings_text(far), {"resolution", "--resamples"}));
}

TEST(CompareEdges, ConstantGroupsHaveAStatedAnswer) {
  EXPECT_EQ(between(Numbers(4, 0.1), Numbers(5, 0.1)).test->p, 1);
  const Record apart = compare_tables(Numbers(3, 0.1), Numbers(3, 0.3));
  EXPECT_EQ(apart.results[0].test->p, 0.1);
  EXPECT_TRUE(warns(apart, "resolution"));
}

// Just outside an end the one-sided test rejects, and just inside it does not.
TEST(CompareInversion, EachEndIsWhereTheTestStartsToReject) {
  for (const auto& [formula, stat] :
       {std::pair("mean", "raw"), {"mean", "studentized"}, {"median", "rank"}}) {
    const Interval ends =
        between(kFirstSix, kLastSeven, formula, {.interval = {"inversion"}, .test_stat = stat})
            .intervals[0];
    const auto at = [&, formula = formula, stat = stat](double null) {
      return *between(kFirstSix, kLastSeven, formula,
                      {.null = null, .test_stat = stat, .resamples = 64})
                  .test;
    };
    SCOPED_TRACE(stat);
    EXPECT_LE(at(ends.low - 1e-4).p_greater, 0.025);
    EXPECT_GT(at(ends.low + 1e-4).p_greater, 0.025);
    EXPECT_LE(at(ends.high + 1e-4).p_less, 0.025);
    EXPECT_GT(at(ends.high - 1e-4).p_less, 0.025);
  }
  EXPECT_EQ(between({1, 2, 4}, {5, 7, 8}, {}, {.interval = {"inversion"}}).intervals[0].high,
            HUGE_VAL);
}

// The 95% interval of the difference is 4.44 to 5.56, and the reference's mean is 100.
TEST(CompareGates, TripPassOrCannotTell) {
  using enum Gate::Outcome;
  Numbers noise = normal(26, 1);
  noise = affine(affine(noise, 1, -mean_of(noise)), 1 / sd_of(noise), 0);
  const auto judged = [&](const char* effect, const char* above, const char* below) {
    const Options options = {.interval = {"t"},
                             .effect = effect,
                             .fail_above = above,
                             .fail_below = below,
                             .resamples = 64};
    return between(affine(noise, 1, 100), affine(noise, 1, 105), {}, options).gate->outcome;
  };
  for (const char* effect : {"difference", "ratio", "percent"}) {
    EXPECT_EQ((std::array{judged(effect, "4%", ""), judged(effect, "5%", ""),
                          judged(effect, "6%", ""), judged(effect, "", "6%"),
                          judged(effect, "", "5%"), judged(effect, "6%", "-1%")}),
              (std::array{tripped, undecided, passed, tripped, undecided, passed}))
        << effect;
  }
  EXPECT_EQ(judged("difference", "4.4", ""), tripped);
  EXPECT_EQ(judged("difference", "4.5", ""), undecided);
  EXPECT_EQ(judged("ratio", "1.06", ""), passed);
  EXPECT_REFUSED(judged("difference", "1", "2"), "--fail-below");
  EXPECT_REFUSED(judged("difference", "lots", ""), "lots");
  EXPECT_REFUSED(judged("hedges-g", "2%", ""), "percentage");
}

TEST(CompareGates, SetTheExitStatusAndStillPrint) {
  const TempFolder folder;
  const std::string before = folder.write("old.csv", "ms\n10.1\n9.8\n10.3\n9.9\n10\n10.2\n");
  const std::string after = folder.write("new.csv", "ms\n11.2\n10.8\n11.1\n10.9\n11.3\n11\n");
  for (const auto& [limit, status] : {std::pair("2%", 1), {"10%", 3}, {"20%", 0}}) {
    const Outcome outcome = run_command({"compare", before, after, "--fail-above", limit});
    EXPECT_EQ(outcome.status, status) << limit;
    EXPECT_TRUE(mentions(outcome.out, {"new.csv", "exact", "Welch", "Methods"}));
  }
}

// The second group is higher by 1 in each stratum, but lies mostly in the low one.
TEST(CompareStrata, AGateJudgesTheEffectWithinThem) {
  const Numbers g = repeated({0, 1, 0, 1}, {3, 9, 9, 3});
  const Numbers s = repeated({0, 10}, {12, 12});
  const Numbers x = plus(plus(g, s), affine(normal(24, 1), 0.2, 0));
  const Options options = {.by = "g",
                           .strata = {"s"},
                           .interval = {"auto", "inversion"},
                           .fail_above = "0.2",
                           .seed = 1};
  const Result result = compare({{"x", x}, {"g", g}, {"s", s}}, {}, options).results[0];
  EXPECT_LT(result.test->p_greater, 0.001);
  EXPECT_NEAR(result.interval("inversion").low, 0.8, 0.2);
  EXPECT_NEAR(result.interval("inversion").high, 1.2, 0.2);
  EXPECT_NEAR(result.estimate, 1, 0.2);
  EXPECT_EQ(result.gate->outcome, Gate::Outcome::tripped);
}

TEST(CompareEdges, OneConstantGroupLeavesTheOthersUncertainty) {
  const Options options = {.interval = {"auto", "t"}, .seed = 1};
  const Result alone = ci(kSmallX, "sd", options).results[0];
  const Result result = between(Numbers(13, 2), kSmallX, "sd", options);
  EXPECT_TRUE(near(result.interval("t").high, alone.interval("t").high));
  EXPECT_LT(result.interval("auto").high, 20);
}

TEST(CompareEdges, WhatCannotBePermutedGetsPFromItsInterval) {
  const Numbers x = {1, 2, 5, 1, 2, 5};
  const Numbers k = {4e8, 3e8, 3e8, 4e8, 3e8 - 2e4, 3e8 + 2e4};
  const Record huge =
      compare({{"x", x}, {"k", k}, {"g", runs(6, 3)}}, {}, {.by = "g", .counts = "k", .seed = 1});
  EXPECT_NEAR(huge.results[0].test->p, huge.results[0].classical->p, 0.03);
  EXPECT_LT(between(affine(normal(10, 1), 1, 10), affine(normal(30, 2), 1, 10), "sum").test->p,
            0.001);
}

TEST(ComparePairs, ARowWithoutAPartnerIsDroppedAndCounted) {
  const Numbers x = {1, 2, 3, 4, 9, 2, NAN, 7, 6};
  const Numbers id = {1, 2, 3, 4, 5, 1, 2, 3, 4};
  const Texts g = runs(9, 5);
  const Data data = {{"x", x}, {"id", id}, {"g", g}};
  const Record record = compare(data, {}, {.by = "g", .paired = "id"});
  EXPECT_EQ(record.results[0].n, 3U);
  EXPECT_TRUE(near(record.results[0].estimate, 7.0 / 3));
  EXPECT_TRUE(warns(record, "missing"));
  EXPECT_REFUSED(compare(data, "mean(x)", {.by = "g", .paired = "g"}), "twice");
}

TEST(CompareErrors, NameTheCause) {
  const Texts g = runs(13, 7);
  const Texts one = runs(13, 13);
  const Texts lone = runs(13, 12);
  const Data data = {{"x", kSmallX}, {"g", g}, {"s", g}, {"one", one}, {"lone", lone}};
  EXPECT_REFUSED(compare(data), "--by");
  EXPECT_REFUSED(compare(data, {}, {.by = "one"}), "one group");
  EXPECT_REFUSED(compare(data, {}, {.by = "lone"}), "g1", "1 row");
  EXPECT_REFUSED(compare(data, {}, {.by = "g", .ref = "g2"}), "g2", "g0");
  EXPECT_REFUSED(compare(data, {}, {.by = "g", .strata = {"s"}}), "No stratum holds both",
                 "more than one group");
  EXPECT_REFUSED(compare(data, {}, {.by = "g", .exact = true, .no_exact = true}), "--no-exact");
  EXPECT_REFUSED(compare(data, {}, {.by = "g", .block = "moving:2", .exact = true}), "--exact");
  EXPECT_REFUSED(compare(data, "sd", {.by = "g", .test_stat = "rank"}), "rank");
  EXPECT_REFUSED(compare(data, "p90", {.by = "g", .test_stat = "rank"}), "p90");
  EXPECT_REFUSED(compare(data, "median", {.by = "g", .effect = "hedges-g"}), "hedges-g");
  EXPECT_REFUSED(between({-1, 1}, {2, 3}, {}, {.effect = "ratio"}), "ratio", "no value");
  EXPECT_REFUSED(between(normal(50, 1), normal(50, 2), {}, {.exact = true}), "1.01e+29");
}

}  // namespace
}  // namespace restrap::testing
