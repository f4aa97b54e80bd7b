#include "method/permutation/shifted_means.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/simd/tails.hpp"
#include "statistic/reshape.hpp"

namespace restrap {
namespace {

constexpr size_t kTerms = 5;
// The sums that are kept of a group. Those of m, a unit's rows, are needed only for clusters.
enum Sum : uint8_t { u, v, uu, uv, vv, m, mm, mu, mv, kSums };
using Sums = std::array<double, kSums>;
using Terms = std::array<double, kTerms>;

// A mean, as a + b d, and its variance, as c + 2 e d + f d², from the sums of `units` units.
Terms terms_of(const Sums& sums, double units) {
  const double a = sums[u] / sums[m];
  const double b = sums[v] / sums[m];
  const double scale = units < 2 ? 0 : units / (units - 1) / square(sums[m]);
  return {a, b, scale * excess(sums[uu] + a * a * sums[mm], 2 * a * sums[mu]),
          scale * (sums[uv] - a * sums[mv] - b * sums[mu] + a * b * sums[mm]),
          scale * excess(sums[vv] + b * b * sums[mm], 2 * b * sums[mv])};
}

// The sum with some signs turned, and its variance.
Terms flipped_terms(const Sums& kept, const Sums& all, double units) {
  const double a = 2 * kept[u] - all[u];
  const double b = 2 * kept[v] - all[v];
  const double scale = units / (units - 1);
  return {a, b, scale * excess(all[uu], a * a / units), scale * (all[uv] - a * b / units),
          scale * excess(all[vv], b * b / units)};
}

}  // namespace

// At a distance d from the estimate, a unit's total is u + d v.
struct ShiftedMeans::Moves {
  Moves(std::vector<double> at_estimate, std::vector<double> per_step, const Design& design) {
    const auto totals = [&](std::vector<double> values) {
      add_up_clusters(design, values);
      return columns.emplace_back(std::move(values)).data();
    };
    const double* const us = totals(std::move(at_estimate));
    const double* const vs = totals(std::move(per_step));
    summands = {{us}, {vs}, {us, us}, {us, vs}, {vs, vs}};
    if (!design.clustered()) return;
    const double* const ms = totals(std::vector<double>(design.rows, 1));
    summands.insert(summands.end(), {{ms}, {ms, ms}, {ms, us}, {ms, vs}});
  }

  Sums sums_in(std::span<const LaneValues> of_summands, size_t lane, double units) const {
    Sums sums{};
    for (size_t i = 0; i < summands.size(); ++i) sums[i] = of_summands[i][lane];
    if (summands.size() == kSums) return sums;
    sums[m] = sums[mm] = units;
    sums[mu] = sums[u];
    sums[mv] = sums[v];
    return sums;
  }

  std::vector<Values> columns;
  std::vector<Summand> summands;
};

// For a ratio the reference is multiplied, once all signs are turned so that it is positive.
ShiftedMeans::ShiftedMeans(const Subject& subject, const Pool& pool, const TestRun& run)
    : subject_(subject) {
  const Values& values = pool.sample.columns[0];
  const std::vector<uint32_t> labels = pool.label_of_each_row();
  const double power = shrinking_power(largest_distance(values, subject.is_ratio ? 0 : values[0]));
  std::vector<double> at_estimate(values.size());
  std::vector<double> per_step(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const double value = (values[row] - (subject.is_ratio ? 0 : values[0])) * power;
    const bool is_other = labels[row] == 1;
    if (subject.is_ratio) {
      at_estimate[row] = subject.reference_sign * (is_other ? value : value * subject.estimate);
      per_step[row] = is_other ? 0 : -subject.reference_sign * value;
    } else {
      at_estimate[row] = is_other ? value - subject.estimate * power : value;
      per_step[row] = is_other ? 1 : 0;
    }
  }
  if (!subject.is_ratio) step_ = power;
  const std::vector<Range> strata = pool.rows_of_each_stratum();
  uses_logs_ =
      subject.is_ratio && subject.estimate > 0 && strata.size() == 1 && has_one_sign(values);
  if (uses_logs_) origin_ = total(at_estimate) / static_cast<double>(values.size());
  centre_within(strata, at_estimate);
  if (strata.size() > 1) centre_within(strata, per_step);
  visit({std::move(at_estimate), std::move(per_step), pool.sample.design}, pool.permutations, run);
}

ShiftedMeans::ShiftedMeans(const Subject& subject, const Sample& pairs, const TestRun& run)
    : subject_(subject) {
  const Values& reference = pairs.columns[0];
  std::vector<double> at_estimate(reference.size());
  std::vector<double> per_step(reference.size());
  for (size_t row = 0; row < reference.size(); ++row) {
    const double other = pairs.columns[1][row];
    at_estimate[row] = subject.is_ratio
                           ? subject.reference_sign * (other - subject.estimate * reference[row])
                           : other - reference[row] - subject.estimate;
    per_step[row] = subject.is_ratio ? subject.reference_sign * reference[row] : 1;
  }
  const double power = shrinking_power(largest_distance(at_estimate, 0));
  const double step_power = shrinking_power(largest_distance(per_step, 0));
  mix(power, at_estimate, 0, {}, at_estimate.size());
  mix(step_power, per_step, 0, {}, per_step.size());
  step_ = power / step_power;
  visit({std::move(at_estimate), std::move(per_step), pairs.design}, flips_of(pairs.design.units()),
        run);
}

void ShiftedMeans::visit(const Moves& moves, const PermutationScheme& permutations,
                         const TestRun& run) {
  constexpr size_t kAlwaysEnumerated = 20'000;
  constexpr size_t kMostKept = 1'000'000;
  count_ = permutations.arrangements();
  check_movable(permutations, count_);
  const size_t drawn = std::min(run.resamples, kMostKept);
  is_exact_ = run.exactness != Exactness::never &&
              count_.value <= static_cast<double>(std::max(drawn, kAlwaysEnumerated));
  is_whole_sample_ = !is_exact_ && drawn == run.resamples;

  const auto units = static_cast<double>(permutations.labels.size());
  const auto others = static_cast<double>(std::ranges::count(permutations.labels, 1));
  std::vector<LaneValues> totals(moves.summands.size());
  add_member_sums(std::vector<Members>(permutations.labels.size(), 1), moves.summands, totals);
  const auto fill = [&, all = moves.sums_in(totals, 0, units)](Arrangements& arrangements,
                                                               std::span<LaneValues> out) {
    const auto of_summands = arrangements.sums(1, moves.summands);
    for (size_t lane = 0; lane < arrangements.lanes(); ++lane) {
      const Sums other = moves.sums_in(of_summands, lane, others);
      Sums rest;
      std::ranges::transform(all, other, rest.begin(), std::minus());
      const Terms first = permutations.flips ? Terms() : terms_of(rest, units - others);
      const Terms second =
          permutations.flips ? flipped_terms(other, all, units) : terms_of(other, others);
      for (size_t i = 0; i < kTerms; ++i) {
        out[i][lane] = i < 2 ? second[i] - first[i] : second[i] + first[i];
        if (uses_logs_) out[kTerms + i][lane] = first[i];
      }
    }
  };

  terms_ = Matrix(uses_logs_ ? 2 * kTerms : kTerms,
                  1 + (is_exact_ ? static_cast<size_t>(count_.value) : drawn));
  std::vector<LaneValues> observed(terms_.rows());
  Arrangements as_observed(permutations, std::nullopt);
  as_observed.select_observed();
  fill(as_observed, observed);
  std::vector<std::span<double>> kept;
  for (size_t row = 0; row < terms_.rows(); ++row) {
    terms_[row][0] = observed[row][0];
    kept.push_back(terms_[row].subspan(1));
  }
  const GroupSummands summed{moves.summands, 1};
  count_tails({permutations, fill, {}, summed, 10 + 0.1 * units},
              is_exact_ ? std::nullopt : std::optional(run.key), terms_.columns() - 1, run.workers,
              kept);
}

std::vector<double> ShiftedMeans::statistics(double null) const {
  const double d = (subject_.estimate - null) * step_;
  std::vector<double> found(terms_.columns());
  if (!uses_logs_ || null <= 0) {
    studentize_at(terms_, d, 1, found);
    return found;
  }
  std::array<const double*, 2 * kTerms> rows{};
  for (size_t row = 0; row < rows.size(); ++row) rows[row] = terms_[row].data();
  for (size_t i = 0; i < found.size(); ++i) {
    const auto mean = [&](size_t at) { return rows[at][i] + d * rows[at + 1][i]; };
    const auto variance = [&](size_t at) {
      return rows[at + 2][i] + d * (2 * rows[at + 3][i] + d * rows[at + 4][i]);
    };
    // A mean that only rounding keeps from 0 is 0.
    const double reference = excess(origin_, -mean(kTerms));
    const double other = excess(origin_, -mean(kTerms) - mean(0));
    const double spread =
        variance(kTerms) / square(reference) + (variance(0) - variance(kTerms)) / square(other);
    found[i] = reference == 0 || other == 0
                   ? (other - reference) * kInfinity
                   : std::log1p(mean(0) / reference) / std::sqrt(std::max(0.0, spread));
  }
  return found;
}

// Groups with no spread have a t that is infinite but for rounding, so all past a bound are ties.
TestOutcome ShiftedMeans::outcome(double null) const {
  constexpr double kBeyondRounding = 1e6;
  std::vector<double> found = statistics(null);
  TestOutcome outcome{.method = "permutation",
                      .statistic_name = "",
                      .statistic = std::isnan(found[0]) ? 0 : found[0],
                      .exact = is_exact_,
                      .arrangements = count_};
  const double t = std::clamp(outcome.statistic, -kBeyondRounding, kBeyondRounding);
  Tails tails;
  tails.add({t, -t, 1e-9 * (1 + std::abs(t))}, std::span(found).subspan(1));
  if (std::abs(t) == kBeyondRounding) (t > 0 ? tails.less : tails.greater) = tails.all;
  outcome.p = is_exact_ ? PValues::exact(tails) : PValues::sampled(tails);
  if (tails.all == 0) outcome.p = {1, 1, 1};
  outcome.null_sample = std::move(found);
  outcome.null_sample.erase(outcome.null_sample.begin());
  return outcome;
}

}  // namespace restrap
