#pragma once

#include "base/random/generator.hpp"
#include "base/simd/lanes.hpp"
#include "engine/gpu/device/threads.hpp"

// Weighted sums of summands. A thread has one of a batch's eight streams, and so eight of its
// lanes, for two summands over one piece of the units.
namespace restrap::gpu {

inline constexpr unsigned kStreams = Streams::kCount;
inline constexpr unsigned kOwnLanes = kLanes / kStreams;

struct alignas(16) Pair {
  double first, second;
};

struct PairSums {
  LaneValues first, second;
};

/// UnitRange whose sums go to one slot: a stratum of a bootstrap, or a group of a permutation.
struct Piece {
  uint32_t first;
  uint32_t size;
  uint32_t slot;
};

/// A window of batches by a slab of pieces, which is as much as the GPU holds at once.
struct SumGrid {
  size_t first_batch, batches;
  size_t piece_count;
  const Piece* pieces;
  size_t first_unit, units;
  size_t pairs;
  const Pair* summands;  ///< by pair, then unit
  PairSums* sums;        ///< by piece, then pair, then batch

  size_t cells() const { return piece_count * pairs * batches; }
};

/// A thread's place in a grid. A warp's threads differ in batch, so they read the same summands.
struct Place {
  RESTRAP_HOST_DEVICE Place(const SumGrid& grid, size_t thread)
      : stream(thread % kStreams),
        cell(thread / kStreams),
        batch(cell % grid.batches),
        piece(cell / grid.batches / grid.pairs),
        size(grid.pieces[piece].size),
        values(grid.summands + cell / grid.batches % grid.pairs * grid.units +
               (grid.pieces[piece].first - grid.first_unit)) {}

  unsigned stream;
  size_t cell, batch, piece;
  uint32_t size;
  const Pair* values;
};

/// Every index is known when compiling, so that these stay in registers.
struct OwnSums {
  std::array<Pair, kOwnLanes> lanes{};

  RESTRAP_HOST_DEVICE void add(unsigned lane, double weight, Pair value) {
    lanes[lane].first += weight * value.first;
    lanes[lane].second += weight * value.second;
  }
  RESTRAP_HOST_DEVICE void store(unsigned stream, PairSums& sums) const {
    for (unsigned lane = 0; lane < kOwnLanes; ++lane) {
      sums.first[stream * kOwnLanes + lane] = lanes[lane].first;
      sums.second[stream * kOwnLanes + lane] = lanes[lane].second;
    }
  }
};

/// Adds the pieces to their slots, in order. A thread has one lane of one summand of one batch.
struct AddPieces {
  SumGrid grid;
  size_t slots, summands;
  LaneValues* totals;  ///< by batch, then slot, then summand

  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const size_t lane = thread % kLanes;
    const size_t summand = thread / kLanes % summands;
    const size_t batch = thread / kLanes / summands;
    for (size_t piece = 0; piece < grid.piece_count; ++piece) {
      const PairSums& sums = grid.sums[(piece * grid.pairs + summand / 2) * grid.batches + batch];
      totals[(batch * slots + grid.pieces[piece].slot) * summands + summand][lane] +=
          (summand % 2 == 0 ? sums.first : sums.second)[lane];
    }
  }
};

}  // namespace restrap::gpu
