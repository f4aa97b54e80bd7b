#include "procedure/merged_sums.hpp"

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

Replicates evaluate(const Plan& plan, std::span<const MergedPart> parts, size_t length) {
  Replicates all;
  Evaluator evaluator(plan, true);
  Evaluator of_stratum = evaluator;
  for (size_t first = 0; first < length; first += kLanes) {
    const size_t lanes = std::min(kLanes, length - first);
    for (size_t part = 0; part < parts.size(); ++part) {
      const auto& [features, strata, groups] = parts[part];
      std::vector<LaneValues> sums(features.features().size());
      for (const StratumSums& stratum : strata) {
        for (size_t i = 0; i < sums.size(); ++i)
          std::copy_n(&stratum.rows[i * length + first], lanes, sums[i].begin());
        features.add_stratum(sums, static_cast<double>(stratum.units), true, part, of_stratum);
        add_weighted(parts[part], stratum, part, of_stratum, evaluator);
      }
    }
    evaluator.run(lanes);
    for (size_t lane = 0; lane < lanes; ++lane) {
      all.values.push_back(evaluator.values()[lane]);
      all.errors.push_back(evaluator.errors()[lane]);
    }
  }
  return all;
}

}  // namespace

MergedSums::MergedSums(const Plan& plan, std::span<const MergedPart> parts, size_t resamples)
    : replicates_(evaluate(plan, parts, resamples + 1)),
      estimate_(replicates_.values.back()),
      error_(replicates_.errors.back()) {
  replicates_.values.pop_back();
  replicates_.errors.pop_back();
  distribution_ = std::make_shared<const Distribution>(replicates_.values);
  moments_ = moments_of(distribution_->finite());
}

Limits MergedSums::limits(std::string_view name, double df) const {
  if (name == "percentile") return percentile_limits(distribution_);
  if (name == "basic") return basic_limits(distribution_, estimate_);
  if (name == "normal") return normal_limits(moments_, distribution_->size(), estimate_);
  return name == "t" ? t_limits(estimate_, error_, df)
                     : studentized(kPlainScale, Sides::equal_tails);
}

Limits MergedSums::studentized(const Scale& scale, Sides sides) const {
  return studentized_limits(replicates_.values, replicates_.errors, estimate_, error_, tolerance(),
                            scale, sides);
}

}  // namespace restrap
