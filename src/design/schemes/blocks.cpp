#include "design/schemes/blocks.hpp"

#include <algorithm>
#include <cmath>

#include "base/random/variates.hpp"
#include "base/simd/indices.hpp"

namespace restrap {

// Moving blocks: Künsch (1989). Circular and stationary: Politis and Romano (1992, 1994).
void append_blocks(const Design& design, size_t stratum, Randomness& random,
                   std::vector<Segment>& segments) {
  const auto [kind, length] = *design.scheme.blocks;
  const size_t units = design.strata[stratum].size();
  const auto fixed = static_cast<size_t>(length);
  const size_t starts = kind == Blocks::Kind::moving ? units - fixed + 1 : units;
  // The whole part of a scaled exponential is geometric.
  const double scale = -1 / std::log1p(-1 / length);
  const bool varies = kind == Blocks::Kind::stationary && length > 1;
  for (size_t left = units; left > 0;) {
    const auto expected = static_cast<size_t>(std::ceil(static_cast<double>(left) / length));
    const auto firsts = draw_indices(random.vector, starts, expected, random.indices);
    size_t filled = segments.size();
    segments.resize(filled + expected);
    for (size_t i = 0; i < expected && left > 0; ++i) {
      const size_t drawn =
          varies ? 1 + static_cast<int64_t>(scale * draw_exponential(random.scalar)) : fixed;
      const size_t kept = std::min(drawn, left);
      segments[filled++] = {static_cast<uint32_t>(stratum), firsts[i], static_cast<Row>(kept)};
      left -= kept;
    }
    segments.resize(filled);
  }
}

// Marks where the coverage steps up and down, and then adds up the steps.
void weigh_blocks(Draw& draw) {
  const auto weights = draw.unit_weights();
  std::ranges::fill(weights, 0);
  for_each_run(*draw.design, draw.segments, [&](Range run) {
    weights[run.begin] += 1;
    if (run.end < weights.size()) weights[run.end] -= 1;
  });
  int64_t covering = 0;
  for (double& weight : weights)
    weight = static_cast<double>(covering += static_cast<int64_t>(weight));
}

void draw_blocks(size_t stratum, Randomness& random, Draw& draw) {
  append_blocks(*draw.design, stratum, random, draw.segments);
  if (stratum + 1 == draw.design->strata.size()) weigh_blocks(draw);
}

}  // namespace restrap
