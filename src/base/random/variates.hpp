#pragma once

#include <cstdint>

#include "base/random/generator.hpp"

// Exact samplers that give the same values under every standard library.
namespace restrap {

double draw_normal(Generator& random);
double draw_exponential(Generator& random);
int64_t draw_binomial(Generator& random, int64_t trials, double chance);

/// Gamma variates of one shape, at least 1, and scale 1.
class GammaSampler {
 public:
  explicit GammaSampler(double shape);
  double operator()(Generator& random) const;

 private:
  double shape_;
  double mode_;
  double step_;
};

}  // namespace restrap
