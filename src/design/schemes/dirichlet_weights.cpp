#include "base/random/variates.hpp"
#include "base/simd/reductions.hpp"
#include "design/schemes/draws.hpp"

namespace restrap {

// The Bayesian bootstrap (Rubin, 1981): a gamma variate for each unit, whose shape is the number of
// observations that it stands for, scaled to keep the stratum's size.
void draw_dirichlet_weights(size_t stratum, Randomness& random, Draw& draw) {
  const Design& design = *draw.design;
  const Range units = design.strata[stratum];
  const auto weights = units.of(draw.unit_weights());
  for (size_t i = 0; i < weights.size(); ++i) {
    const double copies = design.copies(units.begin + i);
    weights[i] =
        copies == 1 ? draw_exponential(random.scalar) : GammaSampler(copies)(random.scalar);
  }
  const double scale = design.independent_units(units) / total(weights);
  for (double& weight : weights) weight *= scale;
}

}  // namespace restrap
