#pragma once

#include <map>
#include <mutex>

#include "statistic/leaves/leaf.hpp"
#include "statistic/leaves/quantile_variance.hpp"

namespace restrap {

/// A type 7 quantile, in the units of `variable.sorted()`.
class QuantileLeaf final : public Leaf {
 public:
  QuantileLeaf(const Variable& variable, double probability)
      : variable_(variable), probability_(probability) {}

  const Variable& variable() const { return variable_; }
  double probability() const { return probability_; }
  const QuantileVariance& variance_at(double n) const;

  double value(const Draw& draw) const override;
  bool without_each_row(const Draw& draw, std::span<double> out) const override;
  bool without_each_cluster(const Draw& observed, std::span<double> out) const override;
  bool influence(const Draw& draw, std::span<double> out) const override;
  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override;
  Kind kind() const override { return Kind::stepwise; }

 private:
  const Variable& variable_;
  double probability_;
  mutable std::mutex mutex_;
  mutable std::map<double, std::shared_ptr<const QuantileVariance>> variances_;
};

}  // namespace restrap
