#include "random/variates.hpp"
#include "scheme/scheme.hpp"

namespace restrap {

// Owen (2025, arXiv 2508.10083): Beta(1/2, 3/2) weights match the bootstrap's first moments but are
// never 0, so no resample is constant. The squared abscissa of a point in the unit disc has that
// distribution.
void draw_beta_weights(size_t stratum, Randomness& random, Draw& draw) {
  const Range units = draw.design->strata[stratum];
  const auto weights = units.of(draw.unit_weights());
  double sum = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    for (double copies = draw.design->copies(units.begin + i); copies > 0;) {
      const double across = square(random.scalar.uniform());
      if (across + square(random.scalar.uniform()) >= 1) continue;
      weights[i] += across;
      copies -= 1;
    }
    sum += weights[i];
  }
  const double scale = draw.design->independent_units(units) / sum;
  for (double& weight : weights) weight *= scale;
}

}  // namespace restrap
