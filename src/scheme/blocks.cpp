#include "scheme/blocks.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/indices.hpp"
#include "random/variates.hpp"

namespace restrap {

// Moving blocks: Künsch (1989). Circular and stationary: Politis and Romano (1992, 1994).
void append_blocks(const Design& design, size_t stratum, Randomness& random,
                   std::vector<Segment>& segments) {
  const auto [kind, length] = *design.blocks;
  const size_t units = design.strata[stratum].size();
  const auto fixed = static_cast<size_t>(length);
  const size_t starts = kind == Blocks::Kind::moving ? units - fixed + 1 : units;
  // The whole part of a scaled exponential is geometric.
  const double scale = -1 / std::log1p(-1 / length);
  for (size_t left = units; left > 0;) {
    const auto expected = static_cast<size_t>(std::ceil(static_cast<double>(left) / length));
    for (const uint32_t first : draw_indices(random.vector, starts, expected, random.indices)) {
      const size_t drawn = kind == Blocks::Kind::stationary
                               ? 1 + static_cast<int64_t>(scale * draw_exponential(random.scalar))
                               : fixed;
      segments.push_back(
          {static_cast<uint32_t>(stratum), first, static_cast<Row>(std::min(drawn, left))});
      left -= segments.back().length;
      if (left == 0) break;
    }
  }
}

void draw_blocks(size_t stratum, Randomness& random, Draw& draw) {
  const size_t earlier = draw.segments.size();
  append_blocks(*draw.design, stratum, random, draw.segments);
  // Mark where the coverage steps up and down, and then add up the steps.
  const auto weights = draw.design->strata[stratum].of(draw.unit_weights());
  for (const Segment& block : std::span(draw.segments).subspan(earlier)) {
    const size_t end = block.first + block.length;
    weights[block.first] += 1;
    if (end >= weights.size()) weights[0] += 1;
    weights[end >= weights.size() ? end - weights.size() : end] -= 1;
  }
  for (size_t unit = 1; unit < weights.size(); ++unit) weights[unit] += weights[unit - 1];
}

}  // namespace restrap
