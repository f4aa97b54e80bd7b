#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd/reductions.hpp"
#include "method/permutation/hypotheses.hpp"

namespace restrap {
namespace {

// Every group's statistic under each arrangement. Means and ranks are centred within strata.
class Groups {
 public:
  Groups(const Hypothesis& hypothesis, Pool& pool, Progress& progress)
      : by_rank(hypothesis.stat == TestStat::rank || hypothesis.effect == Effect::cliffs_delta),
        of_means(by_rank || hypothesis.definition.traits().is_mean()),
        studentized(hypothesis.stat == TestStat::studentized),
        sizes(pool.units.size()),
        statistics_(of_means ? plain_mean() : hypothesis.definition, prepared(hypothesis, pool),
                    pool.units, studentized, progress) {}

  std::span<const Evaluator* const> evaluate(Arrangements& arrangements) {
    evaluated_.clear();
    for (size_t group = 0; group < sizes.size(); ++group)
      evaluated_.push_back(&statistics_.of(group, arrangements));
    return evaluated_;
  }

  Permutation test(std::string name, PermutationScheme permutations,
                   BatchStatistic statistic) const {
    return {std::move(name),
            std::move(permutations),
            std::move(statistic),
            statistics_.nanoseconds() + 10 * static_cast<double>(sizes.size()),
            0,
            statistics_.summed()};
  }

  bool by_rank;
  bool of_means;
  bool studentized;
  std::vector<double> sizes;
  double squares = 0;  ///< of the centred values, for means
  double df = 0;       ///< of those squares

 private:
  Sample prepared(const Hypothesis& hypothesis, Pool& pool) {
    Scores scores = prepare_pool(hypothesis, pool);
    for (const uint32_t label : pool.label_of_each_row()) sizes[label] += 1;
    if (of_means) {
      centre_within(pool.rows_of_each_stratum(), scores.values);
      squares = dot(scores.values, scores.values);
      df = total(sizes) - static_cast<double>(pool.permutations.strata.size());
      pool.sample.columns[0] = std::move(scores.values);
    }
    return pool.sample;
  }

  GroupStatistics statistics_;
  std::vector<const Evaluator*> evaluated_;
};

// The weighted sum of squares of the groups' statistics about their weighted mean.
double spread_of(std::span<const Evaluator* const> groups, std::span<const double> weights,
                 size_t lane, double unit) {
  const double origin =
      groups[std::ranges::max_element(weights) - weights.begin()]->deviations()[lane];
  double sum = 0;
  double sum_of_squares = 0;
  double weight = 0;
  for (size_t group = 0; group < groups.size(); ++group) {
    const double value = (groups[group]->deviations()[lane] - origin) / unit;
    sum += weights[group] * value;
    sum_of_squares += weights[group] * value * value;
    weight += weights[group];
  }
  return excess(sum_of_squares, sum * sum / weight);
}

// Welch (1951). A group with no spread gets a weight that is huge but finite.
double welch_f(std::span<const Evaluator* const> groups, std::span<const double> sizes, size_t lane,
               std::vector<double>& weights) {
  double unit = 0;
  for (const Evaluator* group : groups) unit = std::max(unit, group->errors()[lane]);
  if (unit == 0) return spread_of(groups, sizes, lane, 1) > 0 ? kInfinity : 0;
  weights.clear();
  for (const Evaluator* group : groups)
    weights.push_back(1 / std::max(square(group->errors()[lane] / unit), 1e-10));
  const double weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  const auto k = static_cast<double>(groups.size());
  double doubt = 0;
  for (size_t group = 0; group < groups.size(); ++group)
    doubt += square(1 - weights[group] / weight) / (sizes[group] - 1);
  return spread_of(groups, weights, lane, unit) / (k - 1) / (1 + 2 * (k - 2) / (k * k - 1) * doubt);
}

// Each group's contrast with the first, turned so that large values speak against the null.
class Contrasts {
 public:
  Contrasts(const Hypothesis& hypothesis, Pool& pool, Alternative alternative, Progress& progress)
      : groups(hypothesis, pool, progress), alternative_(alternative) {
    Arrangements arrangements(pool.permutations, std::nullopt);
    arrangements.select_observed();
    const auto evaluated = groups.evaluate(arrangements);
    std::vector<double> observed;
    for (size_t group = 1; group < evaluated.size(); ++group) {
      contrasts_.emplace_back(hypothesis.is_ratio() && !groups.of_means, groups.studentized,
                              *evaluated[0], *evaluated[group], 0);
      LaneValues value;
      turned(evaluated, group, 1, value);
      observed.push_back(std::isnan(value[0]) ? -kInfinity : value[0]);
      strongest.push_back(group - 1);
    }
    std::ranges::stable_sort(strongest, std::greater(), [&](size_t i) { return observed[i]; });
  }

  /// For each step, the largest among the contrasts that are left.
  void operator()(Arrangements& arrangements, std::span<LaneValues> steps) {
    const auto evaluated = groups.evaluate(arrangements);
    LaneValues largest;
    largest.fill(-kInfinity);
    LaneValues values;
    for (size_t step = strongest.size(); step-- > 0;) {
      turned(evaluated, strongest[step] + 1, arrangements.lanes(), values);
      for (size_t lane = 0; lane < arrangements.lanes(); ++lane)
        largest[lane] = std::max(largest[lane], values[lane]);
      if (step < steps.size()) steps[step] = largest;
    }
  }

  Groups groups;
  std::vector<size_t> strongest;  ///< the contrasts, from the largest as observed

 private:
  void turned(std::span<const Evaluator* const> evaluated, size_t group, size_t lanes,
              LaneValues& out) const {
    contrasts_[group - 1](*evaluated[0], *evaluated[group], lanes, out);
    const double scale =
        groups.studentized ? 1 : 1 / std::sqrt(1 / groups.sizes[0] + 1 / groups.sizes[group]);
    for (double& value : std::span(out).first(lanes)) {
      value = scale * (alternative_ == Alternative::two_sided
                           ? std::abs(value)
                           : (alternative_ == Alternative::less ? -value : value));
    }
  }

  Alternative alternative_;
  std::vector<Contrast> contrasts_;
};

}  // namespace

Permutation omnibus_permutation(const Hypothesis& hypothesis, Pool pool, Progress& progress) {
  const Groups groups(hypothesis, pool, progress);
  auto statistic = [own = groups, weights = std::vector<double>()](Arrangements& arrangements,
                                                                   LaneValues& out) mutable {
    const auto evaluated = own.evaluate(arrangements);
    for (size_t lane = 0; lane < arrangements.lanes(); ++lane) {
      out[lane] = own.studentized ? welch_f(evaluated, own.sizes, lane, weights)
                                  : std::sqrt(spread_of(evaluated, own.sizes, lane, 1));
    }
  };
  Permutation test = groups.test(groups.studentized ? "Welch F" : "spread between groups",
                                 std::move(pool.permutations), std::move(statistic));
  if (groups.studentized || !groups.of_means) return test;
  const auto k = static_cast<double>(groups.sizes.size());
  test.statistic_name = groups.by_rank ? "Kruskal-Wallis H" : "ANOVA F";
  test.reported = [k, by_rank = groups.by_rank, squares = groups.squares,
                   df = groups.df](double root) {
    const double between = root * root;
    if (between == 0) return 0.0;
    return by_rank ? df * between / squares
                   : between / (k - 1) / (excess(squares, between) / (df + 1 - k));
  };
  return test;
}

std::vector<double> step_down(const Hypothesis& hypothesis, std::vector<Arm> arms,
                              std::span<const double> unadjusted, Alternative alternative,
                              const TestRun& run) {
  std::vector<double> adjusted(unadjusted.size());
  std::vector<size_t> left(unadjusted.size());
  std::iota(left.begin(), left.end(), 0);
  StepDown down;
  while (left.size() > 1 && !down.is_finished()) {
    // Pooling afresh at every step would make the cost cubic in the number of groups.
    constexpr size_t kMostPooledSingly = 5;
    const size_t steps = left.size() <= kMostPooledSingly ? 1 : left.size() / 2;
    Pool pool(arms);
    const Contrasts contrasts(hypothesis, pool, alternative, run.workers.progress());
    const std::vector<PValues> p = run_together(
        contrasts.groups.test("", std::move(pool.permutations), {}), contrasts, steps, run);
    std::vector<size_t> done(contrasts.strongest.data(), contrasts.strongest.data() + steps);
    for (size_t step = 0; step < steps; ++step) {
      const size_t which = left[done[step]];
      adjusted[which] = down.adjusted(std::max(p[step].greater, unadjusted[which]));
    }
    std::ranges::sort(done, std::greater());
    for (const size_t place : done) {
      left.erase(left.begin() + static_cast<ptrdiff_t>(place));
      arms.erase(arms.begin() + static_cast<ptrdiff_t>(place) + 1);
    }
  }
  for (const size_t which : left) adjusted[which] = StepDown(down).adjusted(unadjusted[which]);
  return adjusted;
}

}  // namespace restrap
