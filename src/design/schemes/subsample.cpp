#include <algorithm>

#include "design/schemes/draws.hpp"

namespace restrap {

// Politis and Romano (1994). A series contributes one unbroken run.
void draw_subsample(size_t stratum, Randomness& random, Draw& draw) {
  const auto weights = draw.design->strata[stratum].of(draw.unit_weights());
  size_t wanted = draw.design->subsample_of(stratum);
  if (draw.design->scheme.blocks) {
    std::ranges::fill(weights.subspan(random.scalar.below(weights.size() - wanted + 1), wanted), 1);
    return;
  }
  while (wanted > 0) {
    double& weight = weights[random.scalar.below(weights.size())];
    wanted -= weight == 0 ? 1 : 0;
    weight = 1;
  }
}

}  // namespace restrap
