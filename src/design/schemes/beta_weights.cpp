#include "design/schemes/draws.hpp"

namespace restrap {

// Owen (2025, arXiv 2508.10083): Beta(1/2, 3/2) weights match the bootstrap's first moments but are
// never 0, so no resample is constant. The squared abscissa of a point in the unit disc has that
// distribution. The loop has no branch on whether a point falls inside, which is unpredictable.
void draw_beta_weights(size_t stratum, Randomness& random, Draw& draw) {
  const Design& design = *draw.design;
  const Range units = design.strata[stratum];
  const auto weights = units.of(draw.unit_weights());
  const auto coordinate = [](uint32_t bits) { return (bits + 0.5) * 0x1p-32; };
  Generator points = random.scalar;
  const auto try_point = [&](double& across) -> size_t {
    const uint64_t bits = points();
    across = square(coordinate(bits >> 32U));
    return across + square(coordinate(bits)) < 1 ? 1 : 0;
  };
  for (size_t i = 0; i < weights.size();) i += try_point(weights[i]);
  double sum = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    for (auto more = static_cast<int64_t>(design.copies(units.begin + i)) - 1; more > 0;) {
      double across = 0;
      const size_t is_inside = try_point(across);
      weights[i] += across * static_cast<double>(is_inside);
      more -= static_cast<int64_t>(is_inside);
    }
    sum += weights[i];
  }
  random.scalar = points;
  const double scale = design.independent_units(units) / sum;
  for (double& weight : weights) weight *= scale;
}

}  // namespace restrap
