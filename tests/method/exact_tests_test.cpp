// Every exact route against brute force, on small problems with ties, decimals and large offsets.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "helpers/rearranged.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

using Arranged = const Picks&;
using Pair = std::function<Fraction(const Numbers&, const Numbers&)>;

// Whole numbers in groups of these sizes. The library sees them in tenths, above an offset.
struct Problem {
  Problem(const Picks& sizes, uint64_t seed, size_t below = 7)
      : offset(std::array{0.0, 36.0, 998.0, 1e9}[seed % 4]) {
    for (size_t group = 0; group < sizes.size(); ++group)
      labels.resize(labels.size() + sizes[group], group);
    whole = integers(labels.size(), below, seed);
    strata.resize(labels.size());
  }

  Record compared(const char* formula, Options options) const {
    options.by = "g";
    options.interval = {"none"};
    options.exact = true;
    options.resamples = 2;
    if (strata != Picks(strata.size())) options.strata = {"s"};
    return compare({{"x", as_typed(whole, offset)},
                    {"g", Numbers(labels.begin(), labels.end())},
                    {"s", Numbers(strata.begin(), strata.end())}},
                   formula, options);
  }

  ExactTails tails(const Numbers& scores, const Pair& statistic) const {
    return tails_of_arrangements(labels, strata, [&](Arranged moved) {
      return statistic(labelled(scores, moved, 0), labelled(scores, moved, 1));
    });
  }

  double offset;
  Picks labels;
  Picks strata;
  Numbers whole;
};

const restrap::Test& test_of(const Record& record) { return *record.results[0].test; }

void for_seeds(uint64_t count, const std::function<void(uint64_t)>& check) {
  for (uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    check(seed);
  }
}

Problem two_groups(uint64_t seed) { return {{2 + seed % 5, 3 + seed % 3}, seed}; }

Fraction whole_number(double value) { return {std::llround(value)}; }

Fraction median_difference(const Numbers& a, const Numbers& b) {
  return whole_number(2 * (quantile_of(b, 0.5) - quantile_of(a, 0.5)));
}

// Scores less their stratum's mean, times a multiple of every stratum's size.
Numbers aligned(const Numbers& scores, const Picks& strata) {
  Numbers centred;
  for (size_t unit = 0; unit < scores.size(); ++unit) {
    centred.push_back(
        std::round(60 * (scores[unit] - mean_of(labelled(scores, strata, strata[unit])))));
  }
  return centred;
}

TEST(ExactTwoGroups, MeansRanksAndMedians) {
  for_seeds(60, [](uint64_t seed) {
    const Problem problem = two_groups(seed);
    const Numbers& x = problem.whole;
    const ExactTails welch = problem.tails(x, welch_t);
    const Record record = problem.compared("mean(x)", {});
    EXPECT_TRUE(welch.match(test_of(record)));
    EXPECT_EQ(test_of(record).arrangements, welch.all);
    const double t = test_of(record).statistic;
    EXPECT_NEAR(t * std::abs(t), 1.0 * welch.observed.top / welch.observed.bottom, 1e-9);
    const ExactTails raw = problem.tails(x, mean_difference);
    EXPECT_TRUE(raw.match(test_of(problem.compared("mean(x)", {.test_stat = "raw"}))));
    EXPECT_TRUE(
        near(test_of(problem.compared("mean(x)", {.two_sided = "doubled", .test_stat = "raw"})).p,
             std::min(1.0, 2 * std::min(raw.less, raw.greater) / raw.all)));
    EXPECT_TRUE(problem.tails(twice_the_ranks(x), mean_difference)
                    .match(test_of(problem.compared("mean(x)", {.test_stat = "rank"}))));
    EXPECT_TRUE(problem.tails(x, median_difference)
                    .match(test_of(problem.compared("median(x)", {.test_stat = "raw"}))));
  });
}

TEST(ExactTwoGroups, AnyOtherFormula) {
  const auto ends = [](const Numbers& x) { return quantile_of(x, 1) + quantile_of(x, 0); };
  const auto trimmed = [](Numbers x) {
    std::sort(x.begin(), x.end());
    return Numbers(x.begin() + std::ssize(x) / 4, x.end() - std::ssize(x) / 4);
  };
  for_seeds(30, [&](uint64_t seed) {
    const Problem problem = two_groups(seed);
    const auto expect = [&](const char* formula, const Pair& statistic) {
      const Record record = problem.compared(formula, {.test_stat = "raw"});
      EXPECT_TRUE(problem.tails(problem.whole, statistic).match(test_of(record))) << formula;
    };
    expect("max(x) + min(x)", [&](auto& a, auto& b) { return whole_number(ends(b) - ends(a)); });
    expect("trimmed_mean(x, 0.25)",
           [&](auto& a, auto& b) { return mean_difference(trimmed(a), trimmed(b)); });
    expect("-mean(x) / 1000", [](auto& a, auto& b) { return mean_difference(b, a); });
    expect("p90(x)", [](auto& a, auto& b) {
      return whole_number(10 * (quantile_of(b, 0.9) - quantile_of(a, 0.9)));
    });
  });
}

TEST(ExactTwoGroups, SpreadsAreCentredInEachGroupFirst) {
  for_seeds(30, [](uint64_t seed) {
    const Problem problem = two_groups(seed);
    const ExactTails tails = problem.tails(
        aligned(problem.whole, problem.labels),
        [](auto& a, auto& b) { return whole_number(60 * (variance_of(b) - variance_of(a))); });
    EXPECT_TRUE(tails.match(test_of(problem.compared("var(x)", {.test_stat = "raw"}))));
  });
}

// (r - 1)/(r + 1) rises with log r and is odd in it.
TEST(ExactTwoGroups, RatiosAreComparedOnTheLogScale) {
  for_seeds(30, [](uint64_t seed) {
    Problem problem = two_groups(seed);
    problem.offset = 1;
    const ExactTails tails = problem.tails(affine(problem.whole, 1, 10), [](auto& a, auto& b) {
      return Fraction{mean_difference(a, b).top, mean_difference(affine(a, -1, 0), b).top};
    });
    for (const char* effect : {"ratio", "percent"}) {
      EXPECT_TRUE(tails.match(
          test_of(problem.compared("mean(x)", {.test_stat = "raw", .effect = effect}))));
    }
  });
}

TEST(ExactTwoGroups, ANullOtherThanZeroIsTakenOffAsTyped) {
  for_seeds(30, [](uint64_t seed) {
    const Problem problem = two_groups(seed);
    const Numbers shifted =
        plus(problem.whole, affine(Numbers(problem.labels.begin(), problem.labels.end()), -3, 0));
    EXPECT_TRUE(
        problem.tails(shifted, welch_t).match(test_of(problem.compared("mean(x)", {.null = 0.3}))));
  });
}

TEST(ExactTwoGroups, LabelsMoveOnlyWithinStrata) {
  for_seeds(30, [](uint64_t seed) {
    Problem problem({5 + seed % 2, 6}, seed);
    for (size_t unit = 0; unit < problem.strata.size(); ++unit) problem.strata[unit] = unit % 4 % 3;
    const Numbers x = aligned(problem.whole, problem.strata);
    EXPECT_TRUE(problem.tails(x, welch_t).match(test_of(problem.compared("mean(x)", {}))));
    EXPECT_TRUE(problem.tails(x, mean_difference)
                    .match(test_of(problem.compared("mean(x)", {.test_stat = "raw"}))));
    EXPECT_TRUE(
        problem.tails(aligned(twice_the_ranks(problem.whole), problem.strata), mean_difference)
            .match(test_of(problem.compared("mean(x)", {.test_stat = "rank"}))));
    EXPECT_TRUE(problem.tails(problem.whole, median_difference)
                    .match(test_of(problem.compared("median(x)", {.test_stat = "raw"}))));
  });
}

TEST(ExactTwoGroups, ClustersMoveWhole) {
  const Picks cluster_of = {0, 0, 1, 2, 2, 2, 3, 3, 4, 5, 5, 5, 6};
  const Picks labels = {0, 0, 0, 1, 1, 1, 1};
  const auto of_rows = [&](Arranged moved) {
    Picks rows;
    for (const size_t cluster : cluster_of) rows.push_back(moved[cluster]);
    return rows;
  };
  for_seeds(20, [&](uint64_t seed) {
    const Problem problem({6, 7}, seed);
    for (const auto& [formula, statistic] :
         {std::pair("mean(x)", &mean_difference), {"median(x)", &median_difference}}) {
      const ExactTails tails =
          tails_of_arrangements(labels, Picks(7), [&, of = statistic](Arranged moved) {
            return of(labelled(problem.whole, of_rows(moved), 0),
                      labelled(problem.whole, of_rows(moved), 1));
          });
      const Record record =
          compare({{"x", as_typed(problem.whole, problem.offset)},
                   {"g", Numbers(problem.labels.begin(), problem.labels.end())},
                   {"c", Numbers(cluster_of.begin(), cluster_of.end())}},
                  formula, {.by = "g", .cluster = "c", .test_stat = "raw", .resamples = 64});
      EXPECT_TRUE(tails.match(test_of(record))) << formula;
    }
  });
}

TEST(ExactTwoGroups, CountsAndProportionsActAsTheirRows) {
  for_seeds(40, [](uint64_t seed) {
    const Numbers x = seed % 2 == 0 ? Numbers{0, 1, 0, 1} : Numbers{2, 5, 3, 5};
    const Numbers g = {0, 0, 1, 1};
    const Numbers k = affine(integers(4, 3, seed), 1, 1);
    Problem problem({static_cast<size_t>(k[0] + k[1]), static_cast<size_t>(k[2] + k[3])}, 0);
    for (const auto& [stat, statistic] :
         {std::pair("raw", &mean_difference), {"studentized", &welch_t}}) {
      const Options options = {.by = "g", .counts = "k", .test_stat = stat, .resamples = 64};
      EXPECT_TRUE(problem.tails(repeated(x, k), statistic)
                      .match(test_of(compare({{"x", x}, {"g", g}, {"k", k}}, {}, options))));
    }
  });
}

// From scipy.stats.fisher_exact.
TEST(ExactTwoGroups, ProportionsAreExactAtAnySize) {
  const Numbers x = {1, 0, 1, 0};
  const Numbers g = {0, 0, 1, 1};
  const Numbers k = {20'000, 980'000, 30'500, 1'469'500};
  const restrap::Test test =
      test_of(compare({{"x", x}, {"g", g}, {"k", k}}, {}, {.by = "g", .counts = "k"}));
  EXPECT_TRUE(test.exact);
  EXPECT_TRUE(near(test.p_greater, 0.033518769903544646, 1e-7));
  EXPECT_EQ(test.arrangements, HUGE_VAL);
  EXPECT_NEAR(test.log10_arrangements, 730709.8449309675, 1e-3);
}

// Nine digits leave no lattice to walk, so the halves must meet in the middle.
TEST(ExactShortcuts, MeetingInTheMiddle) {
  for_seeds(4, [](uint64_t seed) {
    Problem problem({7 + seed, 10}, seed, 5);
    problem.whole =
        plus(affine(problem.whole, 123'456'789, 0), integers(problem.whole.size(), 3, seed + 9));
    for (size_t unit = 0; unit < problem.strata.size(); ++unit)
      problem.strata[unit] = seed > 1 && unit % 4 == 0 ? 1 : 0;
    const auto centred_sum = [&](Arranged moved) {
      double sum = 0;
      for (size_t unit = 0; unit < moved.size(); ++unit) sum += moved[unit] * problem.whole[unit];
      return std::llround(sum);
    };
    int64_t all = 0;
    int64_t count = 0;
    each_arrangement(problem.labels, problem.strata, [&](Arranged moved) {
      all += centred_sum(moved);
      ++count;
    });
    const ExactTails tails = tails_of_arrangements(
        problem.labels, problem.strata,
        [&](Arranged moved) { return Fraction{centred_sum(moved) * count - all}; });
    EXPECT_TRUE(tails.match(test_of(problem.compared("mean(x)", {.test_stat = "raw"}))));
  });
}

// Too many splits to visit. Whole numbers take the shift algorithm, and multiples of pi cannot.
TEST(ExactShortcuts, BothMatchCountingSubsetsBySum) {
  const Problem problem({17, 19}, 1, 12);
  std::vector<Numbers> ways(20, Numbers(400));
  ways[0][0] = 1;
  for (const double value : problem.whole) {
    for (size_t k = 19; k > 0; --k) {
      for (size_t sum = value; sum < 400; ++sum)
        ways[k][sum] += ways[k - 1][sum - static_cast<size_t>(value)];
    }
  }
  const auto centred = [&](double sum) { return 36 * sum - 19 * sum_of(problem.whole); };
  const double observed = centred(sum_of(labelled(problem.whole, problem.labels, 1)));
  ExactTails tails({});
  for (size_t sum = 0; sum < 400; ++sum) {
    tails.less += centred(sum) <= observed ? ways[19][sum] : 0;
    tails.greater += centred(sum) >= observed ? ways[19][sum] : 0;
    tails.either += std::abs(centred(sum)) >= std::abs(observed) ? ways[19][sum] : 0;
    tails.all += ways[19][sum];
  }
  const Numbers g(problem.labels.begin(), problem.labels.end());
  for (const double unit : {1.0, std::numbers::pi}) {
    const Record record = compare({{"x", affine(problem.whole, unit, 0)}, {"g", g}}, {},
                                  {.by = "g", .test_stat = "raw", .resamples = 64});
    EXPECT_TRUE(tails.match(test_of(record))) << unit;
  }
}

Numbers flipped(Numbers values, Arranged flips) {
  for (size_t unit = 0; unit < values.size(); ++unit) values[unit] *= flips[unit] == 1 ? 1 : -1;
  return values;
}

Numbers signed_ranks(Numbers changes) {
  std::erase(changes, 0);
  Numbers sizes = changes;
  for (double& size : sizes) size = std::abs(size);
  Numbers ranks = twice_the_ranks(sizes);
  for (size_t i = 0; i < ranks.size(); ++i) ranks[i] = std::copysign(ranks[i], changes[i]);
  return ranks;
}

ExactTails flipped_tails(const Numbers& changes,
                         const std::function<Fraction(const Numbers&)>& statistic) {
  return tails_of_flips(changes.size(),
                        [&](Arranged flips) { return statistic(flipped(changes, flips)); });
}

Fraction summed(const Numbers& values) { return whole_number(sum_of(values)); }

TEST(ExactSigns, OfOneSampleAboutItsNull) {
  for_seeds(40, [](uint64_t seed) {
    const Problem problem({4 + seed % 6}, seed);
    const Numbers changes = affine(problem.whole, 1, -2);
    const auto tested = [&](const char* formula, const char* stat) {
      const Options options = {.null = as_typed({2}, problem.offset)[0],
                               .test_stat = stat,
                               .method = "signs",
                               .resamples = 64};
      return test_of(test(as_typed(problem.whole, problem.offset), formula, options));
    };
    EXPECT_TRUE(flipped_tails(changes, one_sample_t).match(tested("mean", "studentized")));
    EXPECT_TRUE(flipped_tails(changes, summed).match(tested("mean", "raw")));
    EXPECT_TRUE(flipped_tails(signed_ranks(changes), summed).match(tested("mean", "rank")));
    const auto median = [](const Numbers& x) { return median_difference({0}, x); };
    EXPECT_TRUE(flipped_tails(changes, median).match(tested("median", "raw")));
  });
}

TEST(ExactSigns, OfPairsMatchedByTheirIds) {
  for_seeds(40, [](uint64_t seed) {
    const size_t n = 4 + seed % 5;
    const Problem problem({n, n}, seed);
    const Numbers before = labelled(problem.whole, problem.labels, 0);
    Numbers after = labelled(problem.whole, problem.labels, 1);
    std::reverse(after.begin(), after.end());
    Numbers id = sequence(2 * n);
    for (size_t row = n; row < 2 * n; ++row) id[row] = 2 * n - 1 - row;
    const auto tested = [&](const char* formula, const char* stat) {
      const Options options = {.by = "g", .paired = "id", .test_stat = stat, .resamples = 64};
      return test_of(compare(
          {{"x", as_typed(problem.whole, problem.offset)}, {"id", id}, {"g", runs(2 * n, n)}},
          formula, options));
    };
    const Numbers changes = plus(after, affine(before, -1, 0));
    EXPECT_TRUE(flipped_tails(changes, one_sample_t).match(tested("mean", "")));
    EXPECT_TRUE(flipped_tails(signed_ranks(changes), summed).match(tested("mean", "rank")));
    const ExactTails swapped = tails_of_flips(n, [&](Arranged kept) {
      std::array sides = {before, after};
      for (size_t pair = 0; pair < n; ++pair) {
        if (kept[pair] == 0) std::swap(sides[0][pair], sides[1][pair]);
      }
      return median_difference(sides[0], sides[1]);
    });
    EXPECT_TRUE(swapped.match(tested("median", "raw")));
  });
}

TEST(ExactSigns, OfWholeClusters) {
  for_seeds(12, [](uint64_t seed) {
    const Numbers x = affine(integers(17, 9, seed), 1, -3);
    Numbers totals(6);
    for (size_t row = 0; row < x.size(); ++row) totals[row / 3] += x[row];
    const Options options = {.cluster = "c", .method = "signs", .resamples = 64};
    EXPECT_TRUE(
        flipped_tails(totals, summed)
            .match(test_of(test({{"x", as_typed(x, 0)}, {"c", runs(17, 3)}}, {}, options))));
  });
}

TEST(ExactPairings, EveryMeasureOfAssociation) {
  for_seeds(12, [](uint64_t seed) {
    const Problem problem({6}, seed);
    const Numbers y = integers(6, 5, seed + 50);
    const Picks strata = seed % 3 == 0 ? Picks{0, 1, 0, 1, 0, 0} : Picks(6);
    const auto expect = [&](const char* formula, const char* stat, const Numbers& a,
                            const Numbers& b, const Pair& statistic) {
      const ExactTails tails =
          tails_of_arrangements({0, 1, 2, 3, 4, 5}, strata,
                                [&](Arranged moved) { return statistic(a, picked(b, moved)); });
      const Options options = {
          .strata = {"s"}, .test_stat = stat, .method = "permute", .resamples = 64};
      const Record record = test({{"x", as_typed(problem.whole, problem.offset)},
                                  {"y", y},
                                  {"s", Numbers(strata.begin(), strata.end())}},
                                 formula, options);
      EXPECT_TRUE(tails.match(test_of(record))) << formula << " " << stat;
    };
    const Pair products = [](auto& a, auto& b) {
      return whole_number(std::inner_product(a.begin(), a.end(), b.begin(), 0.0));
    };
    const Numbers a = affine(aligned(problem.whole, strata), 0.2, 0);
    const Numbers b = affine(aligned(y, strata), 0.2, 0);
    for (const char* formula : {"cor(x, y)", "cov(x, y)", "slope(y, x)"})
      expect(formula, "raw", a, b, products);
    expect("spearman(x, y)", "raw", aligned(twice_the_ranks(problem.whole), strata),
           aligned(twice_the_ranks(y), strata), products);
    expect("cor(x, y)", "", a, b, [&](auto& first, auto& second) {
      double squares = 0;
      for (size_t i = 0; i < first.size(); ++i) squares += std::pow(first[i] * second[i], 2);
      const auto dot = [&](auto& u, auto& v) { return static_cast<double>(products(u, v).top); };
      const double lengths = std::sqrt(dot(first, first) * dot(second, second));
      const double r = dot(first, second) / lengths;
      if (std::abs(r) > 1 - 1e-12) return Fraction{r > 0 ? 1 : -1, 0};
      return Fraction{r == 0 ? 0
                             : std::llround(1e7 * std::atanh(r) * lengths / std::sqrt(squares))};
    });
    // With the ties fixed, tau-b is a multiple of the concordant less the discordant pairs.
    expect("kendall(x, y)", "", problem.whole, y, [](auto& first, auto& second) {
      return whole_number(1e6 * textbook("kendall(x, y)").value(first, second));
    });
  });
}

// With the sizes fixed, F and H both rise with the sum of each group's total squared over its size.
TEST(ExactSeveralGroups, AnovaAndKruskalWallis) {
  for_seeds(16, [](uint64_t seed) {
    const Problem problem({2 + seed % 2, 3, 2 + seed % 3}, seed);
    for (const auto& [stat, scores] :
         {std::pair("raw", problem.whole), {"rank", twice_the_ranks(problem.whole)}}) {
      const ExactTails tails =
          tails_of_arrangements(problem.labels, problem.strata, [&, x = scores](Arranged moved) {
            double between = 0;
            for (size_t group = 0; group < 3; ++group)
              between += sum_of(labelled(x, moved, group)) * mean_of(labelled(x, moved, group));
            return whole_number(12 * between);
          });
      const restrap::Test omnibus = *problem.compared("mean(x)", {.test_stat = stat}).omnibus;
      EXPECT_EQ(omnibus.arrangements, tails.all);
      EXPECT_TRUE(near(omnibus.p, tails.greater / tails.all)) << stat;
    }
  });
}

// The stronger contrast is judged by the larger of the two, and the weaker by itself.
TEST(ExactSeveralGroups, StepDownAgainstTheReference) {
  for_seeds(16, [](uint64_t seed) {
    Problem problem({3, 3, 3}, seed, 40);
    for (size_t unit = 3; unit < 9; ++unit) problem.whole[unit] += 12.0 * problem.labels[unit];
    const auto strength = [&](Arranged moved, size_t group) {
      const Fraction t =
          welch_t(labelled(problem.whole, moved, 0), labelled(problem.whole, moved, group));
      return Fraction{std::abs(t.top), t.bottom};
    };
    const auto stronger = [&](Arranged moved) -> size_t {
      return strength(moved, 1).top * strength(moved, 2).bottom >=
                     strength(moved, 2).top * strength(moved, 1).bottom
                 ? 1
                 : 2;
    };
    const ExactTails largest =
        tails_of_arrangements(problem.labels, problem.strata,
                              [&](Arranged moved) { return strength(moved, stronger(moved)); });
    const Record record = problem.compared("mean(x)", {});
    const restrap::Test& first = *record.results[stronger(problem.labels) - 1].test;
    const restrap::Test& second = *record.results[2 - stronger(problem.labels)].test;
    EXPECT_TRUE(near(first.p_maxt, std::max(first.p, largest.greater / largest.all)));
    EXPECT_TRUE(near(second.p_maxt, std::max(second.p, first.p_maxt)));
  });
}

// The first three of six contrasts share a pool. Each of the rest has one without the stronger.
TEST(ExactSeveralGroups, ManyGroupsLeaveThePoolTogether) {
  const Numbers x = {0, 3, 900, -210, 95, -40, 19, 7};  // the reference, then from the strongest
  const Texts groups = {"r", "r", "a", "b", "c", "d", "e", "f"};
  const Record record =
      compare({{"x", x}, {"g", groups}}, "mean(x)",
              {.by = "g", .ref = "r", .interval = {"none"}, .test_stat = "raw", .seed = 1});
  double expected = 0;
  for (size_t step = 0; step < 6; ++step) {
    const size_t gone = step < 3 ? 0 : step;
    Numbers pool = x;
    pool.erase(pool.begin() + 2, pool.begin() + 2 + gone);
    Picks labels = {0, 0};
    while (labels.size() < pool.size()) labels.push_back(labels.size() - 1);
    const ExactTails largest =
        tails_of_arrangements(labels, Picks(pool.size()), [&](Arranged moved) {
          double reference = 0;
          for (size_t i = 0; i < pool.size(); ++i) reference += moved[i] == 0 ? pool[i] : 0;
          double most = 0;
          for (size_t i = 0; i < pool.size(); ++i) {
            if (moved[i] > step - gone) most = std::max(most, std::abs(2 * pool[i] - reference));
          }
          return whole_number(most);
        });
    const restrap::Test& test = *record.results[step].test;
    expected = std::max({expected, test.p, largest.greater / largest.all});
    EXPECT_TRUE(near(test.p_maxt, expected)) << step;
  }
}

}  // namespace
}  // namespace restrap::testing
