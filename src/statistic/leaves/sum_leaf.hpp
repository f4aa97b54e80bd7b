#pragma once

#include "base/simd/weighted_sums.hpp"
#include "statistic/leaves/leaf.hpp"

namespace restrap {

/// The sum over rows of a product of scaled variables. With no factors, the number of rows.
class SumLeaf final : public Leaf {
 public:
  explicit SumLeaf(Summand summand) : summand_(std::move(summand)) {}

  const Summand& summand() const { return summand_; }
  /// The summand's total in each unit.
  std::vector<double> unit_totals(const Design& design) const;

  double value(const Draw& draw) const override;
  bool without_each_row(const Draw& draw, std::span<double> out) const override;
  bool without_each_cluster(const Draw& observed, std::span<double> out) const override;
  bool influence(const Draw& draw, std::span<double> out) const override;
  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override;

 private:
  Summand summand_;
};

}  // namespace restrap
