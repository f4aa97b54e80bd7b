#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "method/permutation/hypotheses.hpp"
#include "statistic/leaves/ranks.hpp"

namespace restrap {
namespace {

Permutation rank_sum(Pool pool) {
  std::vector<double> ranks(pool.sample.columns[0].begin(), pool.sample.columns[0].end());
  for (double& rank : ranks) rank -= static_cast<double>(ranks.size() + 1);
  add_up_clusters(pool.sample.design, ranks);
  Permutation test =
      sum_permutation("centred rank sum", std::move(pool.permutations), std::move(ranks), 0);
  test.reported = [](double doubled) { return doubled / 2; };
  return test;
}

// The difference of means, the pooled t and Hedges' g all rise with one group's sum, and Welch's t
// is the pooled t when the groups are equally large.
Permutation mean_sum(const Hypothesis& hypothesis, Pool pool, const Scores& scores) {
  const auto a = static_cast<double>(pool.units[0]);
  const auto b = static_cast<double>(pool.units[1]);
  const double per_sum = 1 / a + 1 / b;
  std::vector<double> centred = scores.values;
  centre_within(pool.permutations.strata, centred);
  const double squares = dot(centred, centred);
  const auto in_pooled_deviations = [=](double sum) {
    return studentize(sum * per_sum, std::sqrt(excess(squares, sum * sum * per_sum) / (a + b - 2)),
                      1e-13 * std::sqrt(squares));
  };
  Permutation test = sum_permutation("difference", std::move(pool.permutations),
                                     std::vector(scores.values), scores.rounding * (a + b));
  test.reported = [=, factor = scores.factor](double sum) { return sum * per_sum / factor; };
  if (hypothesis.stat == TestStat::studentized) {
    test.statistic_name = "Welch t";
    test.reported = [=](double sum) { return in_pooled_deviations(sum) / std::sqrt(per_sum); };
  } else if (hypothesis.effect == Effect::hedges_g) {
    test.statistic_name = "Hedges' g";
    test.reported = [=](double sum) {
      return in_pooled_deviations(sum) * hedges_factor(a + b - 2);
    };
  }
  return test;
}

// A ratio of means of values that are never negative rises with one group's sum too.
Permutation mean_ratio(Pool pool, const Scores& scores) {
  const auto a = static_cast<double>(pool.units[0]);
  const auto b = static_cast<double>(pool.units[1]);
  const double whole = total(scores.values);
  Permutation test = sum_permutation("log ratio", std::move(pool.permutations),
                                     std::vector(scores.values), scores.rounding * (a + b));
  const double expected = test.expected;
  test.rounding *= 4;
  test.reported = [=](double sum) {
    return std::log((sum + expected) * a / (std::max(0.0, whole - sum - expected) * b));
  };
  test.mirror = [=](double centred) {
    const double sum = centred + expected;
    return whole * b * b * (whole - sum) / (b * b * (whole - sum) + a * a * sum) - expected;
  };
  return test;
}

// Hodges and Lehmann (1962): without this, the differences between strata swamp those within.
std::vector<double> less_medians(std::span<const Range> strata, std::vector<double> values) {
  for (const Range stratum : strata) {
    const auto own = stratum.of(std::span(values));
    const double median = Distribution({own.begin(), own.end()}).quantile(0.5);
    for (double& value : own) value -= median;
  }
  return values;
}

// Brunner and Munzel (2000): Cliff's delta over a standard error from each value's place among the
// other group's.
Permutation brunner_munzel(Pool pool) {
  const auto a = static_cast<double>(pool.units[0]);
  const auto b = static_cast<double>(pool.units[1]);
  const Ranking ranking = Variable(pool.sample.columns[0], pool.sample.design).ranking();
  const std::vector<double> all =
      level_totals(ranking, std::vector<double>(ranking.level.size(), 1));
  auto statistic = [=, weights = std::vector<double>(ranking.level.size())](
                       Arrangements& arrangements, LaneValues& out) mutable {
    for (size_t lane = 0; lane < arrangements.lanes(); ++lane) {
      member_weights(arrangements.members(1), lane, weights);
      const std::vector<double> others = level_totals(ranking, weights);
      std::vector<double> references = all;
      mix(1, references, -1, others, 0);
      const auto of_references = power_sums(above_less_below(others), references, 0, 1 / b);
      const auto of_others = power_sums(above_less_below(references), others, 0, 1 / a);
      const auto variance = [](const auto& sums, double n) {
        return excess(sums[1], square(sums[0]) / n) / (n * (n - 1));
      };
      out[lane] = studentize(of_references[0] / a,
                             std::sqrt(variance(of_references, a) + variance(of_others, b)), 1e-14);
    }
  };
  return {"Brunner-Munzel t", std::move(pool.permutations), std::move(statistic),
          200 + 5 * (a + b)};
}

}  // namespace

bool has_one_sign(const Values& values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return lowest >= 0 || highest <= 0;
}

Scores prepare_pool(const Hypothesis& hypothesis, Pool& pool) {
  const Definition& definition = hypothesis.definition;
  const std::vector<uint32_t> labels = pool.label_of_each_row();
  Values& column = pool.sample.columns[0];
  const bool by_rank =
      hypothesis.stat == TestStat::rank || hypothesis.effect == Effect::cliffs_delta;
  if (definition.traits().ignores_location()) centre_each_group(definition, labels, pool.sample);
  if (!by_rank && !definition.traits().is_location()) return {{}, 1, 0};

  std::vector<double> values(column.begin(), column.end());
  std::vector<double> shifts(labels.size());
  for (size_t row = 0; row < labels.size() && hypothesis.shift != 0; ++row) {
    if (labels[row] == 0) continue;
    if (hypothesis.is_ratio()) values[row] *= std::exp(-hypothesis.shift);
    if (!hypothesis.is_ratio()) shifts[row] = hypothesis.shift;
  }
  Scores scores = shifted_scores(values, shifts);
  if (by_rank) {
    scores = {doubled_ranks(scores.values, scores.rounding), 2, 0};
  } else if (!hypothesis.is_ratio()) {
    move_near_zero(scores);
  }
  column = std::vector(scores.values);
  return scores;
}

Permutation two_group_permutation(const Hypothesis& hypothesis, Pool pool, Progress& progress) {
  const bool studentized = hypothesis.stat == TestStat::studentized;
  const bool is_of_rows = !pool.sample.design.clustered();
  const bool is_stratified = pool.permutations.strata.size() > 1;
  const bool may_scan =
      !hypothesis.definition.traits().is_mean() || hypothesis.effect == Effect::cliffs_delta;
  if (may_scan && !hypothesis.definition.is_function()) pool.sort_if_large();
  const Scores scores = prepare_pool(hypothesis, pool);
  if (hypothesis.effect == Effect::cliffs_delta && studentized && is_of_rows && !is_stratified) {
    return brunner_munzel(std::move(pool));
  }
  if (hypothesis.stat == TestStat::rank || hypothesis.effect == Effect::cliffs_delta) {
    return rank_sum(std::move(pool));
  }

  // Within strata, means are compared as differences from each stratum's own.
  const bool uses_logs =
      hypothesis.is_ratio() && !(hypothesis.definition.traits().is_mean() &&
                                 (is_stratified || !has_one_sign(pool.sample.columns[0])));
  if (hypothesis.definition.traits().is_mean() && is_of_rows) {
    if (!uses_logs && (!studentized || pool.units[0] == pool.units[1]))
      return mean_sum(hypothesis, std::move(pool), scores);
    if (uses_logs && !studentized && std::ranges::min(scores.values) >= 0)
      return mean_ratio(std::move(pool), scores);
  }
  if (hypothesis.definition.traits().is_mean() && is_stratified) {
    std::vector<double> aligned = scores.values;
    centre_within(pool.rows_of_each_stratum(), aligned);
    pool.sample.columns[0] = std::move(aligned);
  } else if (hypothesis.definition.traits().is_location() && is_stratified && studentized &&
             !uses_logs) {
    pool.sample.columns[0] = less_medians(pool.rows_of_each_stratum(), scores.values);
  }

  GroupStatistics groups(hypothesis.definition, std::move(pool.sample), pool.units, studentized,
                         progress);
  Arrangements observed(pool.permutations, std::nullopt);
  observed.select_observed();
  const Contrast contrast(uses_logs, studentized, groups.of(0, observed), groups.of(1, observed),
                          scores.rounding + groups.rounding(progress));
  auto statistic = [groups, contrast](Arrangements& arrangements, LaneValues& out) mutable {
    contrast(groups.of(0, arrangements), groups.of(1, arrangements), arrangements.lanes(), out);
  };
  Permutation test{contrast.name(hypothesis.definition.traits().is_mean() && is_of_rows),
                   std::move(pool.permutations),
                   std::move(statistic),
                   groups.nanoseconds(),
                   contrast.rounding(),
                   groups.summed()};
  if (!studentized && !contrast.uses_logs())
    test.reported = [factor = scores.factor](double x) { return x / factor; };
  return test;
}

}  // namespace restrap
