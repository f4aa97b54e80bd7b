// Tests that flip each unit: the sign of a value, or the order within a pair.
#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "method/permutation/hypotheses.hpp"
#include "statistic/reshape.hpp"

namespace restrap {
namespace {

// The sizes are the scores, and the signs their labels. Zeros cannot flip, so they are left out.
Permutation signed_sum(std::string name, std::span<const double> values, double rounding) {
  PermutationScheme permutations = flips_of(0);
  std::vector<double> sizes;
  for (const double value : values) {
    if (value == 0) continue;
    sizes.push_back(std::abs(value));
    permutations.labels.push_back(value > 0 ? 1 : 0);
  }
  if (sizes.empty()) {
    sizes.resize(values.size());
    permutations = flips_of(values.size());
  }
  return sum_permutation(std::move(name), std::move(permutations), std::move(sizes), rounding);
}

Permutation signed_rank(const Scores& scores, const Design& design) {
  std::vector<double> values = doubled_signed_ranks(scores);
  add_up_clusters(design, values);
  Permutation test = signed_sum("centred signed-rank sum", values, 0);
  test.reported = [](double doubled) { return doubled / 2; };
  return test;
}

// Flips leave the sum of squares alone, so t rises with the sum.
Permutation flipped_mean(Scores scores, const Design& design, TestStat stat) {
  if (stat == TestStat::rank) return signed_rank(scores, design);
  const auto n = static_cast<double>(design.rows);
  add_up_clusters(design, scores.values);
  Permutation test = signed_sum(stat == TestStat::raw ? "mean difference" : "t statistic",
                                scores.values, scores.rounding * n);
  const auto units = static_cast<double>(scores.values.size());
  test.reported = [=, squares = dot(scores.values, scores.values),
                   factor = scores.factor](double half) {
    if (stat == TestStat::raw) return 2 * half / n / factor;
    const double spread = excess(squares, 4 * half * half / units) * units / (units - 1);
    return studentize(2 * half, std::sqrt(spread), 1e-13 * std::sqrt(squares));
  };
  return test;
}

// Both versions of every unit, the flipped ones first.
Sample both_versions(std::span<const Values> flipped, std::span<const Values> kept,
                     const Design& design) {
  Sample both =
      concatenate({{flipped.begin(), flipped.end()}, design}, {{kept.begin(), kept.end()}, design});
  both.design.strata = {{0, both.design.units()}};
  return both;
}

// The members, among both versions, of the group that has each unit's version `side`.
std::span<const Members> versions(Arrangements& arrangements, size_t side,
                                  std::vector<Members>& both) {
  const auto flipped = arrangements.members(1 - side);
  const auto kept = arrangements.members(side);
  both.assign(flipped.begin(), flipped.end());
  both.insert(both.end(), kept.begin(), kept.end());
  return both;
}

}  // namespace

PermutationScheme flips_of(size_t units) { return {std::vector<uint32_t>(units, 1), {}, 2, true}; }

Permutation sign_permutation(const Hypothesis& hypothesis, const Sample& counted,
                             Progress& progress) {
  Sample sample = expand_counts(counted);
  const Design& design = sample.design;
  Scores scores = shifted_scores(sample.columns[0], std::vector(design.rows, hypothesis.shift));
  if (hypothesis.definition.traits().is_mean() || hypothesis.stat == TestStat::rank) {
    return flipped_mean(std::move(scores), design, hypothesis.stat);
  }
  if (hypothesis.definition.is_function()) {  // which may depend on the units
    for (double& value : scores.values) value /= scores.factor;
    scores.factor = 1;
  }
  sample.columns[0] = std::vector(scores.values);
  std::vector<Values> reflected = sample.columns;
  for (double& value : scores.values) value = -value;
  reflected[0] = std::move(scores.values);
  const bool studentized = hypothesis.stat == TestStat::studentized;
  GroupStatistics group(hypothesis.definition, both_versions(reflected, sample.columns, design),
                        std::array{design.units()}, studentized, progress);
  auto statistic = [=, factor = scores.factor, both = std::vector<Members>()](
                       Arrangements& arrangements, LaneValues& out) mutable {
    const Evaluator& own = group.of(0, versions(arrangements, 1, both), arrangements.lanes());
    for (size_t lane = 0; lane < arrangements.lanes(); ++lane) {
      out[lane] = studentize(own.values()[lane], studentized ? own.errors()[lane] : factor);
    }
  };
  return {contrast_name(studentized, false, false), flips_of(design.units()), std::move(statistic),
          group.nanoseconds()};
}

Permutation paired_permutation(const Hypothesis& hypothesis, const Sample& pairs,
                               Progress& progress) {
  const Design& design = pairs.design;
  const std::span columns(pairs.columns);
  const size_t half = columns.size() / 2;
  const Arm both{both_versions(columns.first(half), columns.subspan(half), design), {0}};
  Pool pool({&both, 1});
  std::fill_n(pool.permutations.labels.rbegin(), design.units(), 1);

  if (hypothesis.definition.traits().is_mean() || hypothesis.stat == TestStat::rank) {
    Scores scores =
        prepare_pool({plain_mean(), hypothesis.effect, TestStat::raw, hypothesis.shift}, pool);
    for (size_t row = 0; row < design.rows; ++row)
      scores.values[row] = scores.values[design.rows + row] - scores.values[row];
    scores.values.resize(design.rows);
    return flipped_mean(std::move(scores), design, hypothesis.stat);
  }
  const Scores scores = prepare_pool(hypothesis, pool);
  GroupStatistics groups(hypothesis.definition, std::move(pool.sample),
                         std::array{design.units(), design.units()}, false, progress);
  PermutationScheme permutations = flips_of(design.units());
  Arrangements observed(permutations, std::nullopt);
  observed.select_observed();
  const auto side = [groups, both = std::vector<Members>()](
                        Arrangements& arrangements, size_t group) mutable -> const Evaluator& {
    return groups.of(group, versions(arrangements, group, both), arrangements.lanes());
  };
  auto first = side;
  const Contrast contrast(hypothesis.is_ratio(), false, first(observed, 0), first(observed, 1),
                          scores.rounding + groups.rounding(progress));
  auto statistic = [own = side, contrast](Arrangements& arrangements, LaneValues& out) mutable {
    contrast(own(arrangements, 0), own(arrangements, 1), arrangements.lanes(), out);
  };
  Permutation test{contrast.name(false), std::move(permutations), std::move(statistic),
                   groups.nanoseconds(), contrast.rounding()};
  if (!contrast.uses_logs())
    test.reported = [factor = scores.factor](double x) { return x / factor; };
  return test;
}

}  // namespace restrap
