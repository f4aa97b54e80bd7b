#pragma once

#include <span>
#include <vector>

#include "base/random/variates.hpp"

namespace restrap {

/// Draws chosen order statistics of n uniforms without drawing the rest: the gaps between them
/// are Dirichlet. A bootstrap resample's value of rank k is the data's at floor(n * U(k)).
class UniformOrderStatistics {
 public:
  /// `ranks` count from 0 and rise.
  UniformOrderStatistics(std::span<const double> ranks, double n);

  /// The n uniforms lie between `low` and `high`.
  void draw(Generator& random, double low, double high, std::span<double> out) const;

 private:
  std::vector<GammaSampler> gaps_;
};

}  // namespace restrap
