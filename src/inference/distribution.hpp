#pragma once

#include <span>
#include <vector>

#include "restrap/internal/values.hpp"

namespace restrap {

struct Replicates {
  std::vector<double> values;  ///< NaN where the statistic has no finite value
  std::vector<double> errors;  ///< each resample's own standard error, if asked for
};

/// The replicates that have a value, in order. They may be infinite.
class Distribution {
 public:
  explicit Distribution(std::vector<double> replicates);

  size_t size() const { return sorted_.size(); }
  size_t undefined() const { return undefined_; }
  std::span<const double> sorted() const { return sorted_; }
  std::span<const double> finite() const;

  /// Hyndman and Fan's type 7; NaN if there are no replicates.
  double quantile(double p) const;
  /// The share below `point`, with ties counted as half.
  double share_below(double point, double tolerance) const;
  /// The Monte Carlo variance of the share of replicates below the true p-quantile.
  double share_variance(double p) const;
  /// The Monte Carlo standard error of `quantile(p)`, given that variance.
  double quantile_error(double p, double share_variance) const;

 private:
  std::vector<double> sorted_;
  size_t undefined_ = 0;
};

struct Moments {
  double mean = kNaN;
  double deviation = kNaN;
  double kurtosis = kNaN;  ///< not the excess
};

/// Of finite values.
Moments moments_of(std::span<const double> values);

/// How close a replicate must be to the estimate to tie with it, when they spread this much.
double tie_tolerance(double estimate, double spread);

}  // namespace restrap
