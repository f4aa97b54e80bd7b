#pragma once

#include <memory>

#include "statistic/leaves/masked_leaf.hpp"

namespace restrap {

/// A leaf that cannot take weights, such as a caller's function, under weights that are the same
/// throughout each stratum or else 0: its values in the strata, averaged by their total weights.
class StratifiedLeaf final : public Leaf {
 public:
  StratifiedLeaf(std::unique_ptr<Leaf> inner, const Values& weights, const Design& design);

  double value(const Draw& draw) const override;
  Kind kind() const override { return inner_.kind(); }

 private:
  MaskedLeaf inner_;
  std::vector<double> shares_;
};

}  // namespace restrap
