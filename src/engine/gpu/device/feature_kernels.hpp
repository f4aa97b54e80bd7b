#pragma once

#include <cmath>

#include "base/simd/feature_tiles.hpp"
#include "engine/gpu/device/label_kernels.hpp"
#include "restrap/internal/values.hpp"

// Tests of many features. A thread has one arrangement, and carries its maximum through the tiles.
namespace restrap::gpu {

using Real = double;
RESTRAP_HOST_DEVICE inline Real splat(double value) { return value; }
RESTRAP_HOST_DEVICE inline Real Min(Real a, Real b) { return a < b ? a : b; }
RESTRAP_HOST_DEVICE inline Real Max(Real a, Real b) { return a > b ? a : b; }
RESTRAP_HOST_DEVICE inline Real MulAdd(Real a, Real b, Real c) { return a * b + c; }
RESTRAP_HOST_DEVICE inline Real CopySignToAbs(Real size, Real sign) {
  return std::copysign(size, sign);
}
RESTRAP_HOST_DEVICE inline Real IfThenElse(bool holds, Real yes, Real no) {
  return holds ? yes : no;
}
#include "base/simd/keys-inl.hpp"

struct FeatureTile {
  enum class Needs : uint8_t { sum, sum_and_squares, every_group };

  Eight observed;
  KeyFormula formula;  ///< unless it needs every group
  Needs needs;
};

/// A warp's counts of one feature, packed in the order of FeatureCounts' members.
using Tally = uint32_t;
inline constexpr unsigned kTallyBits = 6;
static_assert(kWarp < 1U << kTallyBits);

/// `count_extremes` over a slab of tiles. It needs whole warps.
struct CountExtremes {
  LabelWindow window;
  size_t arrangements;
  size_t tile_count;
  const FeatureTile* tiles;
  const Eight* cells;  ///< by tile, then sample; NaN only in a tile that needs every group
  bool by_rank;
  int direction;
  bool is_first_slab;
  double* largest;  ///< by thread
  Tally* tallies;   ///< by warp, then feature

  using Keys = std::array<double, kTileWidth>;

  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    double so_far = is_first_slab ? -kInfinity : largest[thread];
    Tally* tally = tallies + thread / kWarp * tile_count * kTileWidth;
    for (size_t tile = 0; tile < tile_count; ++tile) {
      const FeatureTile::Needs needs = tiles[tile].needs;
      const Keys keys = needs == FeatureTile::Needs::every_group ? keys_of_groups(thread, tile)
                        : needs == FeatureTile::Needs::sum       ? keys_of_sums<false>(thread, tile)
                                                                 : keys_of_sums<true>(thread, tile);
      for (unsigned i = 0; i < kTileWidth; ++i) {
        const double key = keys[i];
        const double own = tiles[tile].observed[i];
        so_far = Max(turned(key, direction), so_far);
        const std::array<bool, 5> holds = {key <= own + kKeyTolerance, key >= own - kKeyTolerance,
                                           std::abs(key) >= std::abs(own) - kKeyTolerance,
                                           !std::isnan(key),
                                           so_far >= turned(own, direction) - kKeyTolerance};
        Tally packed = 0;
        for (unsigned field = 0; field < holds.size(); ++field)
          packed |= holds[field] ? 1U << kTallyBits * field : 0;
        add_across<kWarp>(*tally++, thread < arrangements ? packed : 0);
      }
    }
    largest[thread] = so_far;
  }

  /// Calls `use` with each sample's cells, and whether the group has it in this arrangement.
  template <class Use>
  RESTRAP_HOST_DEVICE void for_samples(size_t thread, size_t tile, size_t group, Use use) const {
    const Eight* const samples = cells + tile * window.first.units;
    for_own_lanes(window[thread / kLanes].plane(group), window.first.units,
                  thread % kLanes / kOwnLanes, [&](uint32_t sample, uint32_t lanes) {
                    use(samples[sample], (lanes >> thread % kOwnLanes & 1U) != 0);
                  });
  }

  template <bool kWithSquares>
  RESTRAP_HOST_DEVICE Keys keys_of_sums(size_t thread, size_t tile) const {
    Keys sums{};
    Keys squares{};
    for_samples(thread, tile, 1, [&](const Eight& sample, bool is_member) {
      const Eight values = sample;  // loaded whole, in wide words
      const double weight = is_member ? 1 : 0;
      for (unsigned i = 0; i < kTileWidth; ++i) {
        sums[i] += weight * values[i];
        if (kWithSquares) squares[i] += weight * values[i] * values[i];
      }
    });
    const KeyFormula& formula = tiles[tile].formula;
    for (unsigned i = 0; i < kTileWidth; ++i) {
      const double base = kWithSquares
                              ? MulAdd(formula.per_square[i], squares[i], formula.constant[i])
                              : formula.constant[i];
      sums[i] = key_of_sum(sums[i] - formula.shift[i], base, formula.per_sum[i]);
    }
    return sums;
  }

  // Two features at a time, for want of registers.
  RESTRAP_HOST_DEVICE Keys keys_of_groups(size_t thread, size_t tile) const {
    Keys keys{};
    for (unsigned first = 0; first < kTileWidth; first += 2) {
      const GroupsKey empty(window.first.groups, by_rank);
      std::array<GroupsKey, 2> both = {empty, empty};
      for (size_t group = 0; group < window.first.groups; ++group) {
        std::array<double, 2> counts{};
        std::array<double, 2> sums{};
        std::array<double, 2> squares{};
        for_samples(thread, tile, group, [&](const Eight& values, bool is_member) {
          for (unsigned i = 0; i < 2; ++i) {
            const bool counts_here = is_member && !std::isnan(values[first + i]);
            const double value = counts_here ? values[first + i] : 0;
            counts[i] += counts_here ? 1 : 0;
            sums[i] += value;
            squares[i] += value * value;
          }
        });
        for (unsigned i = 0; i < 2; ++i) both[i].add(counts[i], sums[i], squares[i]);
      }
      // They enter at the end and move down, since an index that varies would leave the registers.
      for (unsigned i = 0; i < kTileWidth; ++i)
        keys[i] = i + 2 < kTileWidth ? keys[i + 2] : both[i % 2].key();
    }
    return keys;
  }
};

/// Adds up the warps' tallies. A thread has one feature.
struct AddTallies {
  const Tally* tallies;
  size_t warps, features;
  FeatureCounts* counts;  ///< by tile

  RESTRAP_HOST_DEVICE void operator()(size_t feature) const {
    std::array<uint32_t, 5> totals{};
    for (size_t warp = 0; warp < warps; ++warp) {
      const Tally tally = tallies[warp * features + feature];
      for (unsigned field = 0; field < totals.size(); ++field)
        totals[field] += tally >> kTallyBits * field & ((1U << kTallyBits) - 1);
    }
    FeatureCounts& tile = counts[feature / kTileWidth];
    const size_t i = feature % kTileWidth;
    tile.less[i] = totals[0];
    tile.greater[i] = totals[1];
    tile.either[i] = totals[2];
    tile.defined[i] = totals[3];
    tile.outdone[i] = totals[4];
  }
};

}  // namespace restrap::gpu
