#include <algorithm>

#include "base/simd/indices.hpp"
#include "design/schemes/chunks.hpp"
#include "design/schemes/draws.hpp"

namespace restrap {

void draw_with_replacement(size_t stratum, Randomness& random, Draw& draw) {
  const auto weights = draw.design->strata[stratum].of(draw.unit_weights());
  const Chunks chunks(weights.size());
  size_t left = weights.size();
  std::array<uint8_t, Chunks::kMostUnits> tally;  // bytes stay in the first-level cache
  for (size_t index = 0; index < chunks.count(); ++index) {
    const Range chunk = chunks[index];
    const size_t draws = chunks.take_draws(chunk, left, random.scalar);
    std::fill_n(tally.begin(), chunk.size(), 0);
    for (const uint32_t unit : draw_indices(random.vector, chunk.size(), draws, random.indices)) {
      ++tally[unit];
    }
    std::copy_n(tally.begin(), chunk.size(), chunk.of(weights).begin());
  }
}

// One multinomial over the distinct rows, however many observations they stand for.
void draw_from_counts(size_t stratum, Randomness& random, Draw& draw) {
  const Design& design = *draw.design;
  const Range rows = design.strata[stratum];
  double unseen = design.independent_units(rows);
  auto left = static_cast<int64_t>(unseen);
  for (size_t row = rows.begin; row < rows.end && left > 0; ++row) {
    const int64_t drawn = draw_binomial(random.scalar, left, design.counts[row] / unseen);
    draw.weights[row] = static_cast<double>(drawn);
    left -= drawn;
    unseen -= design.counts[row];
  }
}

}  // namespace restrap
