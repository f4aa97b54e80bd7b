#include "method/bootstrap/merged_sums.hpp"

#include <algorithm>

namespace restrap {
namespace {

void add_weighted(const MergedPart& merged, const StratumSums& stratum, size_t part, Evaluator& own,
                  Evaluator& whole) {
  const bool is_first = &stratum == merged.strata.data();
  const auto weight = [&](size_t leaf) { return stratum.weights[merged.groups[leaf]]; };
  const auto add = [&](LaneValues& sum, double gain, const LaneValues& term) {
    if (is_first) sum.fill(0);
    mix(1, sum, gain, term, 0);
  };
  for (size_t a = 0; a < merged.groups.size(); ++a) {
    add(whole.leaf(part, a), weight(a), own.leaf(part, a));
    for (size_t b = 0; b <= a; ++b)
      add(whole.covariance(part, a, b), weight(a) * weight(b), own.covariance(part, a, b));
  }
}

Route merged_route(const Plan& plan, std::span<const MergedPart> parts, size_t length) {
  return [parts, length, of_stratum = Evaluator(plan, true)](Batch batch,
                                                             Evaluator& evaluator) mutable {
    for (size_t part = 0; part < parts.size(); ++part) {
      const auto& [summands, strata, groups] = parts[part];
      std::vector<LaneValues> sums(summands.summands().size());
      for (const StratumSums& stratum : strata) {
        for (size_t i = 0; i < sums.size(); ++i)
          std::copy_n(&stratum.rows[i * length + batch.index * kLanes], batch.lanes,
                      sums[i].begin());
        summands.add_stratum(sums, static_cast<double>(stratum.units), true, part, of_stratum);
        add_weighted(parts[part], stratum, part, of_stratum, evaluator);
      }
    }
  };
}

}  // namespace

AlreadyResampled merged_bootstrap(const Plan& plan, std::span<const MergedPart> parts,
                                  size_t resamples, double df, Progress& progress) {
  const size_t length = resamples + 1;
  Replicates all = std::move(replicate(estimator_of(plan, merged_route(plan, parts, length), true),
                                       {1, length, true}, {1, progress})[0]);
  const double estimate = all.values.back();
  const double error = all.errors.back();
  all.values.pop_back();
  all.errors.pop_back();
  return {std::move(all), estimate, error, t_limits(estimate, error, df)};
}

}  // namespace restrap
