#include "procedure/merged_sums.hpp"

#include <algorithm>
#include <cmath>

namespace restrap {
namespace {

Replicates evaluate(const Plan& plan, std::span<const MergedPart> parts, size_t length) {
  Replicates all;
  Evaluator evaluator(plan, true);
  for (size_t first = 0; first < length; first += kLanes) {
    const size_t lanes = std::min(kLanes, length - first);
    for (size_t part = 0; part < parts.size(); ++part) {
      const auto& [features, strata] = parts[part];
      std::vector<LaneValues> sums(features.features().size());
      for (const StratumSums& stratum : strata) {
        for (size_t i = 0; i < sums.size(); ++i)
          std::copy_n(&stratum.rows[i * length + first], lanes, sums[i].begin());
        features.add_stratum(sums, static_cast<double>(stratum.units), &stratum == strata.data(),
                             part, evaluator);
      }
    }
    evaluator.run(lanes);
    for (size_t lane = 0; lane < lanes; ++lane) {
      const double value = evaluator.values()[lane];
      all.values.push_back(std::isinf(value) ? kNaN : value);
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
  moments_ = moments_of(distribution_->sorted());
}

Choice MergedSums::interval(const std::string& name, const Subject& subject, double df) const {
  if (name == "percentile") return {name, "", percentile_limits(distribution_)};
  if (name == "basic") return {name, "", basic_limits(distribution_, estimate_)};
  if (name == "normal")
    return {name, "", normal_limits(moments_, distribution_->size(), estimate_)};
  if (name == "t") return {name, "", t_limits(estimate_, error_, df)};
  const Limits limits =
      studentized_limits(replicates_.values, replicates_.errors, estimate_, error_, tolerance());
  if (name == "studentized") return {name, "", limits};
  return {"studentized", "bootstrap-t allows for skew, and needs only sums from each partition",
          bounded_limits(limits, subject.lowest, subject.highest)};
}

}  // namespace restrap
