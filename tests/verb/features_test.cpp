#include <algorithm>
#include <cmath>

#include "helpers/rearranged.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

using Rows = std::vector<Numbers>;

// A sample's id is its place among those of its group, and its batch alternates.
Record screened(const Rows& rows, const Picks& groups, Options options = {}) {
  const Texts samples = runs(groups.size(), 1);
  const Texts genes = runs(rows.size(), 1);
  Rows columns(groups.size());
  std::vector<Column> matrix = {{"gene", genes}};
  Numbers ids;
  Numbers batches;
  for (size_t sample = 0; sample < groups.size(); ++sample) {
    for (const Numbers& row : rows) columns[sample].push_back(row[sample]);
    matrix.emplace_back(samples[sample], columns[sample]);
    ids.push_back(std::count(groups.begin(), groups.begin() + sample, groups[sample]));
    batches.push_back(sample % 2);
  }
  const Numbers classes(groups.begin(), groups.end());
  options.by = "class";
  options.samples = Data{{"sample", samples}, {"class", classes}, {"id", ids}, {"batch", batches}};
  options.seed = options.seed.value_or(1);
  return features(matrix, options);
}

Picks two_classes(size_t first, size_t second) {
  Picks groups(first);
  groups.resize(first + second, 1);
  return groups;
}

// Whole numbers with ties. Every third feature differs between the groups.
Rows tied_rows(size_t count, const Picks& groups) {
  Rows rows;
  for (size_t i = 0; i < count; ++i) {
    rows.push_back(plus(integers(groups.size(), 8, i),
                        affine(Numbers(groups.begin(), groups.end()), i % 3 == 0 ? 5 : 0, 0)));
  }
  return rows;
}

Rows typed(Rows rows) {
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = as_typed(rows[i], i % 2 == 0 ? 36 : 1e9);
  return rows;
}

TEST(FeaturesExact, EachFeatureMatchesBruteForce) {
  for (const Picks& groups : {two_classes(4, 4), two_classes(3, 6)}) {
    const Rows rows = tied_rows(19, groups);
    for (const bool by_rank : {false, true}) {
      const Record record = screened(typed(rows), groups, {.test_stat = by_rank ? "rank" : ""});
      for (size_t i = 0; i < rows.size(); ++i) {
        const Numbers x = by_rank ? twice_the_ranks(rows[i]) : rows[i];
        const ExactTails tails =
            tails_of_arrangements(groups, Picks(groups.size()), [&](const Picks& moved) {
              return (by_rank ? mean_difference : welch_t)(labelled(x, moved, 0),
                                                           labelled(x, moved, 1));
            });
        EXPECT_TRUE(tails.match(*record.results[i].test)) << i << " " << by_rank;
        EXPECT_NEAR(
            record.results[i].estimate,
            (mean_of(labelled(rows[i], groups, 1)) - mean_of(labelled(rows[i], groups, 0))) / 10,
            1e-6);
      }
    }
  }
}

TEST(FeaturesExact, PairsStrataAndMoreGroupsMatchCompare) {
  struct Case {
    Picks groups;
    Options options;
  };
  for (const Case& design : {Case{two_classes(6, 6), {.paired = "id"}},
                             {two_classes(5, 7), {.strata = {"batch"}}},
                             {{0, 0, 0, 1, 1, 1, 2, 2, 2}, {}},
                             {{0, 0, 0, 1, 1, 1, 2, 2, 2}, {.paired = "id"}}}) {
    for (const char* stat : {"studentized", "rank"}) {
      const Rows rows = typed(tied_rows(5, design.groups));
      Options options = design.options;
      options.test_stat = stat;
      const Record record = screened(rows, design.groups, options);
      const Numbers classes(design.groups.begin(), design.groups.end());
      Numbers ids = sequence(classes.size());
      Numbers batches = ids;
      for (double& id : ids) id = std::fmod(id, classes.size() / (classes.back() + 1));
      for (double& batch : batches) batch = std::fmod(batch, 2);
      options.by = "class";
      options.resamples = 64;
      for (size_t i = 0; i < rows.size(); ++i) {
        const Record one =
            compare({{"x", rows[i]}, {"class", classes}, {"id", ids}, {"batch", batches}},
                    "mean(x)", options);
        EXPECT_TRUE(near(record.results[i].test->p, one.omnibus.value_or(*one.results[0].test).p))
            << stat << " " << i << " " << record.methods;
      }
    }
  }
}

TEST(FeaturesExact, StepDownMaxTAndBenjaminiHochbergFollowTheirDefinitions) {
  const Picks groups = two_classes(4, 5);
  const Rows rows = tied_rows(21, groups);
  const auto strengths = [&](const Picks& labels) {
    Numbers all;
    for (const Numbers& row : rows) {
      const Fraction t = welch_t(labelled(row, labels, 0), labelled(row, labels, 1));
      all.push_back(std::abs(1.0 * t.top / t.bottom));
    }
    return all;
  };
  const Numbers observed = strengths(groups);
  Numbers outdone(rows.size());
  each_arrangement(groups, Picks(9), [&](const Picks& moved) {
    const Numbers now = strengths(moved);
    for (size_t i = 0; i < rows.size(); ++i) {
      bool any = false;
      for (size_t j = 0; j < rows.size(); ++j)
        any = any || (observed[j] <= observed[i] && now[j] >= observed[i]);
      outdone[i] += any ? 1.0 / 126 : 0;
    }
  });
  const Record record = screened(typed(rows), groups);
  Numbers p;
  for (const Result& result : record.results) p.push_back(result.test->p);
  for (size_t i = 0; i < rows.size(); ++i) {
    double maxt = 0;
    double q = 1;
    for (size_t j = 0; j < rows.size(); ++j) {
      if (observed[j] >= observed[i]) maxt = std::max(maxt, outdone[j]);
      const auto rank =
          std::count_if(p.begin(), p.end(), [&](double other) { return other <= p[j]; });
      if (p[j] >= p[i]) q = std::min(q, p[j] * 21 / rank);
    }
    EXPECT_EQ(record.results[i].name, "g" + std::to_string(i));
    EXPECT_TRUE(near(record.results[i].test->p_maxt, maxt)) << i;
    EXPECT_TRUE(near(record.results[i].test->q_bh, q)) << i;
  }
}

TEST(FeaturesEdges, ConstantFeaturesAndMissingCellsSpoilNothingElse) {
  const Picks groups = two_classes(5, 5);
  Rows rows = tied_rows(6, groups);
  const Record clean = screened(rows, groups);
  rows.emplace_back(10, 0.1);
  rows.emplace_back(10, NAN);
  const Record inert = screened(rows, groups);
  rows.push_back({1, NAN, 4, 2, 2, 7, 3, 9, 8, 6});
  const Record gappy = screened(rows, groups);
  for (size_t i = 0; i < 6; ++i) {
    EXPECT_EQ(inert.results[i].test->p_maxt, clean.results[i].test->p_maxt);
    EXPECT_EQ(inert.results[i].test->q_bh, clean.results[i].test->q_bh);
    EXPECT_EQ(gappy.results[i].test->p, clean.results[i].test->p);
  }
  EXPECT_EQ(inert.results[6].test->p, 1);
  EXPECT_TRUE(std::isnan(inert.results[7].test->p));
  EXPECT_EQ(gappy.results[8].n, 9U);
  EXPECT_TRUE(tails_of_arrangements(groups, Picks(10), [&](const Picks& moved) {
                return welch_t(labelled(rows[8], moved, 0), labelled(rows[8], moved, 1));
              }).match(*gappy.results[8].test));
  for (const char* code : {"degenerate", "undefined", "missing"}) EXPECT_TRUE(warns(gappy, code));
}

// Three against three give no two-sided p below 0.1.
TEST(FeaturesEdges, SaysWhenTheDesignIsTheLimit) {
  const Picks groups = two_classes(3, 3);
  EXPECT_TRUE(mentions(warnings_text(screened(tied_rows(50, groups), groups)),
                       {"20 arrangements", "no feature"}));
}

Rows noise(size_t count, size_t samples, uint64_t seed) {
  const Numbers all = normal(count * samples, seed);
  Rows rows;
  for (size_t i = 0; i < count; ++i)
    rows.emplace_back(all.begin() + i * samples, all.begin() + (i + 1) * samples);
  return rows;
}

TEST(FeaturesSampled, ALoneFeatureGetsEnoughPermutationsToPassByQ) {
  const Picks groups = two_classes(20, 20);
  Rows rows = noise(1000, 40, 1);
  for (size_t sample = 20; sample < 40; ++sample) rows[7][sample] += 5;
  const Record record = screened(rows, groups);
  EXPECT_LT(record.results[7].test->q_bh, 0.05);
  Numbers p;
  for (const Result& result : record.results) p.push_back(result.test->p);
  EXPECT_TRUE(same_distribution(p, uniform(20'000, 1)));
}

TEST(FeaturesSampled, TheFamilyWiseErrorHolds) {
  const Picks groups = two_classes(8, 13);
  double errors = 0;
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    const Record record =
        screened(noise(12, 21, seed), groups, {.no_exact = true, .resamples = 199, .seed = seed});
    const auto is_found = [](const Result& result) { return result.test->p_maxt <= 0.1; };
    errors += std::any_of(record.results.begin(), record.results.end(), is_found) ? 1 : 0;
  }
  EXPECT_NEAR(errors, 100, 30);
}

TEST(FeaturesErrors, NameTheCause) {
  const Texts samples = {"a", "b", "c", "typo"};
  const Texts classes = runs(4, 2);
  const Texts genes = {"g"};
  const Numbers cell = {1};
  const Data matrix = {{"gene", genes}, {"a", cell}, {"b", cell}, {"c", cell}, {"d", cell}};
  EXPECT_REFUSED(
      features(matrix, {.by = "class", .samples = Data{{"sample", samples}, {"class", classes}}}),
      "typo");
  EXPECT_REFUSED(features(matrix, {.by = "class"}), "--samples");
  EXPECT_REFUSED(screened(noise(3, 5, 1), two_classes(4, 1)), "1 sample");
  EXPECT_REFUSED(screened(noise(3, 6, 1), two_classes(3, 3), {.test_stat = "raw"}), "raw");
  EXPECT_REFUSED(screened(noise(3, 80, 1), two_classes(40, 40), {.exact = true}), "e+23");
}

TEST(FeaturesSampled, TheSameBytesOnAnyThreadsAndTargets) {
  Rows rows = noise(70, 37, 1);
  rows[20][3] = NAN;
  Picks three = two_classes(12, 12);
  three.resize(37, 2);
  const auto bytes = [&](uint64_t threads) {
    const Options options = {.resamples = 2000, .threads = threads};
    return to_json(screened(rows, two_classes(15, 22), options)) +
           to_json(screened(rows, three, options));
  };
  const std::string alone = bytes(1);
  on_each_target([&] { EXPECT_TRUE(bytes(7) == alone); }, Targets::fused);
}

}  // namespace
}  // namespace restrap::testing
