#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/simd/wide.hpp"
#include "statistic/leaves/ranks.hpp"

namespace restrap {

/// The exact bootstrap variance of a type 7 quantile of n values (Maritz and Jarrett, 1978; Hutson
/// and Ernst, 2000). It needs only the order statistics near the quantile: the others together
/// have a chance below 1e-17.
class QuantileVariance {
 public:
  QuantileVariance(double probability, double n);
  /// The same, but remembered, as groups, subsamples and simulated data sets repeat their sizes.
  static std::shared_ptr<const QuantileVariance> shared(double probability, double n);

  /// How many ranks the window starts below the quantile's own.
  size_t lead() const { return lead_; }
  size_t width() const { return cells_.size(); }
  double variance(std::span<const double> window) const;
  void variances(std::span<const Wide> window, Wide& out) const;

  struct Cell {
    double chance;  // that this value is one of the two that the quantile mixes, by their shares
    double gap_chance;  // that the step up from this value lies between those two
    double decay;
  };

 private:
  double fraction_;
  size_t lead_;
  std::vector<Cell> cells_;
};

}  // namespace restrap
