#pragma once

#include <memory>

#include "statistic/leaves/leaf.hpp"

namespace restrap {

/// Whether each weight is 0 or 1.
bool is_mask(const Values& weights);
/// 1 where the weight is above 0, and otherwise 0.
Values where_positive(const Values& weights);

/// A leaf of rows with weights of their own, which multiply the draw's. A weight of 0 leaves the
/// row to another group that shares its cluster.
class MaskedLeaf final : public Leaf {
 public:
  MaskedLeaf(std::unique_ptr<Leaf> inner, Values mask)
      : inner_(std::move(inner)), mask_(std::move(mask)), is_whole_(is_mask(mask_)) {}

  double value(const Draw& draw) const override;
  bool without_each_row(const Draw& draw, std::span<double> out) const override;
  bool without_each_cluster(const Draw& observed, std::span<double> out) const override;
  bool recompute_together(const Draw& draw, Progress& progress,
                          std::span<double> out) const override;
  bool influence(const Draw& draw, std::span<double> out) const override;
  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override;
  Kind kind() const override { return inner_->kind(); }

 private:
  Draw masked(const Draw& draw) const;
  /// The design in which the other rows have a count of 0.
  Design masked_design(const Draw& observed) const;
  /// Scales each row's distance from `origin` by its weight.
  void weigh(double origin, std::span<double> out) const;

  std::unique_ptr<Leaf> inner_;
  Values mask_;
  bool is_whole_;
};

}  // namespace restrap
