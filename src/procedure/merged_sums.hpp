#pragma once

#include <array>
#include <string_view>

#include "procedure/methods.hpp"
#include "route/sum_features.hpp"

namespace restrap {

struct StratumSums {
  size_t units;
  std::span<const double> rows;   ///< laid out as SumRows
  std::array<double, 2> weights;  ///< of the reference's rows, and of the other group's
};

struct MergedPart {
  const SumFeatures& features;
  std::span<const StratumSums> strata;
  std::vector<size_t> groups;  ///< that each leaf is of
};

/// The intervals that need nothing but sums.
inline constexpr std::array<std::string_view, 6> kMergedIntervals = {
    "auto", "studentized", "percentile", "basic", "normal", "t"};

/// A bootstrap whose sums were drawn in partitions and then added up.
class MergedSums {
 public:
  MergedSums(const Plan& plan, std::span<const MergedPart> parts, size_t resamples);

  double estimate() const { return estimate_; }
  double analytic_error() const { return error_; }
  const std::vector<double>& values() const { return replicates_.values; }
  const Distribution& distribution() const { return *distribution_; }
  const Moments& moments() const { return moments_; }
  double tolerance() const { return tie_tolerance(estimate_, moments_.deviation); }

  /// `name` is one of kMergedIntervals other than auto, and `df` is the design's.
  Limits limits(std::string_view name, double df) const;
  Limits studentized(const Scale& scale, Sides sides) const;

 private:
  Replicates replicates_;
  double estimate_;
  double error_;
  SharedDistribution distribution_;
  Moments moments_;
};

}  // namespace restrap
