#include "design/schemes/lane_subsample.hpp"

#include <algorithm>

#include "base/simd/indices.hpp"

namespace restrap {

void LaneSubsample::draw(const Design& design, size_t stratum, Randomness& random,
                         const Consumer& consume) {
  const Range units = design.strata[stratum];
  const size_t wanted = design.subsample_of(stratum);

  if (design.scheme.blocks) {
    PerLane<Row> picks;
    const auto firsts =
        draw_indices(random.vector, units.size() - wanted + 1, kLanes, random.indices);
    for (size_t step = 0; step < wanted; ++step) {
      for (size_t lane = 0; lane < kLanes; ++lane) picks[lane] = units.begin + firsts[lane] + step;
      consume(picks);
    }
  } else {
    draw_side_by_side(units, wanted, random, consume);
  }
}

// Floyd's method: draw from one more unit each time, and take that new one in place of a repeat.
void LaneSubsample::draw_side_by_side(Range units, size_t wanted, Randomness& random,
                                      const Consumer& consume) {
  PerLane<Row> picks;
  const size_t words = (units.size() + 31) / 32;
  if (taken_.size() < words) taken_.resize(words);
  PerLane<uint32_t>* const taken = taken_.data();
  for (Row newest = units.size() - wanted; newest < units.size(); ++newest) {
    std::ranges::copy(draw_indices(random.vector, newest + 1, kLanes, random.indices),
                      picks.begin());
    // No address depends on a bit that was read, so the cache misses overlap.
    PerLane<uint32_t> is_repeat;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      uint32_t& word = taken[picks[lane] / 32][lane];
      const uint32_t bit = 1U << (picks[lane] % 32);
      is_repeat[lane] = word & bit;
      word |= bit;
    }
    PerLane<uint32_t>& of_newest = taken[newest / 32];
    const uint32_t newest_bit = 1U << (newest % 32);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      of_newest[lane] |= is_repeat[lane] != 0 ? newest_bit : 0;
      picks[lane] = is_repeat[lane] != 0 ? newest : picks[lane];
    }
    for (Row& unit : picks) unit += units.begin;
    consume(picks);
  }
  std::fill_n(taken, words, PerLane<uint32_t>{});
}

}  // namespace restrap
