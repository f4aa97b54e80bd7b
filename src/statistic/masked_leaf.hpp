#pragma once

#include <algorithm>
#include <memory>

#include "kernel/reductions.hpp"
#include "statistic/leaf.hpp"

namespace restrap {

/// A leaf of only the rows that a mask marks with 1, for a group that shares clusters with another.
class MaskedLeaf final : public Leaf {
 public:
  MaskedLeaf(std::unique_ptr<Leaf> inner, Values mask)
      : inner_(std::move(inner)), mask_(std::move(mask)) {}

  double value(const Draw& draw) const override {
    const Draw own = masked(draw);
    return own.size > 0 ? inner_->value(own) : kNaN;
  }

  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    const Draw own = masked(draw);
    if (own.size == 0 || !inner_->without_each_row(own, out)) return false;
    fill_others(inner_->value(own), out);
    return true;
  }

  bool influence(const Draw& draw, std::span<double> out) const override {
    const Draw own = masked(draw);
    if (own.size == 0 || !inner_->influence(own, out)) return false;
    fill_others(0, out);
    return true;
  }

  Kind kind() const override { return inner_->kind(); }

 private:
  Draw masked(const Draw& draw) const {
    Draw own = draw;
    std::ranges::transform(own.weights, mask_, own.weights.begin(), std::multiplies());
    own.size = total(own.weights);
    own.is_observed = false;
    return own;
  }

  void fill_others(double value, std::span<double> out) const {
    for (size_t row = 0; row < out.size(); ++row) out[row] = mask_[row] == 0 ? value : out[row];
  }

  std::unique_ptr<Leaf> inner_;
  Values mask_;
};

}  // namespace restrap
