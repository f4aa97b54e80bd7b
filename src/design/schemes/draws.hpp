#pragma once

#include <vector>

#include "base/random/generator.hpp"
#include "design/design.hpp"

namespace restrap {

/// The random streams of one batch of replicates that are drawn one after another.
struct Randomness {
  Randomness(const Key& key, size_t batch)
      : scalar(key, Purpose::chunk_sizes, batch), vector(key, Purpose::row_counts, batch) {}

  Generator scalar;
  Streams vector;
  std::vector<uint32_t> indices;  ///< scratch
};

/// A scheme sets the weights of one stratum's units, which start at 0, and may append segments.
using DrawStratum = void(size_t stratum, Randomness& random, Draw& draw);

DrawStratum draw_with_replacement, draw_from_counts, draw_blocks, draw_subsample;

DrawStratum* drawer_of(const Design& design);

/// Replaces the draw with the next resample of its design.
void redraw(Randomness& random, Draw& draw);

}  // namespace restrap
