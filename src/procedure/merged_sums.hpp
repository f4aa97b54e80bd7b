#pragma once

#include <array>
#include <string_view>

#include "procedure/automatic.hpp"
#include "route/sum_features.hpp"

namespace restrap {

struct StratumSums {
  size_t units;
  std::span<const double> rows;  ///< laid out as SumRows
};

struct MergedPart {
  const SumFeatures& features;
  std::span<const StratumSums> strata;
};

/// The intervals that need nothing but sums.
inline constexpr std::array<std::string_view, 6> kMergedIntervals = {
    "auto", "studentized", "percentile", "basic", "normal", "t"};

/// A bootstrap whose sums were drawn in partitions and then added up.
class MergedSums {
 public:
  MergedSums(const Plan& plan, std::span<const MergedPart> parts, size_t resamples);

  double estimate() const { return estimate_; }
  const std::vector<double>& values() const { return replicates_.values; }
  const Distribution& distribution() const { return *distribution_; }
  const Moments& moments() const { return moments_; }
  bool is_constant() const { return moments_.deviation <= tolerance() / 2; }

  /// `name` is one of kMergedIntervals, and `df` is the design's.
  Choice interval(const std::string& name, const Subject& subject, double df) const;

 private:
  double tolerance() const { return tie_tolerance(estimate_, moments_.deviation); }

  Replicates replicates_;
  double estimate_;
  double error_;
  SharedDistribution distribution_;
  Moments moments_;
};

}  // namespace restrap
