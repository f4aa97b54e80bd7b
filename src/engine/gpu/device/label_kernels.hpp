#pragma once

#include "design/permutations/label_steps.hpp"
#include "engine/gpu/device/sum_kernels.hpp"

// LabelDraws for a window of batches, and the groups' sums.
namespace restrap::gpu {

struct LabelWindow {
  LabelBatch first;
  size_t batches;

  RESTRAP_HOST_DEVICE LabelBatch operator[](size_t batch) const {
    return {first.key, first.index + batch, first.units, first.groups,
            first.plane(batch * first.groups)};
  }
};

/// One group's turn at the large strata. A thread has one stream of one batch, in one part: a
/// piece or a stratum.
struct GroupTurn {
  LabelWindow window;
  size_t group;
  const LargeStratum* strata;
  const StratumPiece* pieces;
  const Share* shares;
  LaneTotals* held;  ///< by piece, then batch

  struct Place {
    unsigned stream;
    size_t part;
    size_t batch_number;
    LabelBatch batch;
  };
  RESTRAP_HOST_DEVICE Place place(size_t thread) const {
    const size_t batch = thread / kStreams % window.batches;
    return {static_cast<unsigned>(thread % kStreams), thread / kStreams / window.batches, batch,
            window[batch]};
  }
};

/// Calls `use` with each unit's number and the byte that holds one stream's lanes.
template <class Use>
RESTRAP_HOST_DEVICE void for_own_lanes(const Members* members, uint32_t units, unsigned stream,
                                       Use use) {
  const uint8_t* const bytes = reinterpret_cast<const uint8_t*>(members) + stream;
  for (uint32_t unit = 0; unit < units; ++unit) use(unit, uint32_t{bytes[sizeof(Members) * unit]});
}

/// What one stream does in `random_members`.
struct TossCoins : GroupTurn {
  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const auto [stream, piece, number, batch] = place(thread);
    const auto [first, size] = pieces[piece].units;
    const uint32_t chance = shares[pieces[piece].stratum].chance;
    Generator random(
        philox_bits(batch.key, Purpose::labels, batch.index, batch.chunk(piece, group), stream));
    for (size_t unit = first + stream; unit < size_t{first} + size; unit += kStreams) {
      Members bits = chance == kCertain ? ~Members{0} : 0;
      for (unsigned digit = lowest_bit(chance | kCertain); digit < kChanceDigits; ++digit)
        bits = (chance >> digit & 1U) != 0 ? bits | random() : bits & random();
      batch.plane(group)[unit] = bits & batch.free(group, unit);
    }
  }
};

struct CountMembers : GroupTurn {
  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const auto [stream, piece, number, batch] = place(thread);
    std::array<uint32_t, kOwnLanes> counts{};
    for_own_lanes(batch.plane(group) + pieces[piece].units.first, pieces[piece].units.size, stream,
                  [&](uint32_t, uint32_t lanes) {
                    for (unsigned lane = 0; lane < kOwnLanes; ++lane)
                      counts[lane] += lanes & 1U << lane;
                  });
    for (unsigned lane = 0; lane < kOwnLanes; ++lane)
      held[piece * window.batches + number][stream * kOwnLanes + lane] = counts[lane] >> lane;
  }
};

struct SettleSizes : GroupTurn {
  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const auto [stream, stratum, number, batch] = place(thread);
    const auto [first, count] = strata[stratum].pieces;
    std::array<uint32_t, kOwnLanes> counts{};
    for (size_t piece = first; piece < first + count; ++piece) {
      for (unsigned lane = 0; lane < kOwnLanes; ++lane)
        counts[lane] += held[piece * window.batches + number][stream * kOwnLanes + lane];
    }
    batch.settle(group, stratum, strata[stratum].units, stream, counts.data(),
                 shares[stratum].wanted);
  }
};

/// Marks the group's units as no longer free.
struct TakeUnits : GroupTurn {
  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const auto [stream, piece, number, batch] = place(thread);
    const auto [first, size] = pieces[piece].units;
    for (size_t unit = first + stream; unit < size_t{first} + size; unit += kStreams)
      batch.take(group, unit);
  }
};

/// A thread has one run of small strata in one batch.
struct ShuffleStrata {
  LabelWindow window;
  const UnitRange* strata;
  size_t count;
  const uint32_t* labels;

  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    window[thread % window.batches].shuffle(thread / window.batches, strata, count, labels);
  }
};

/// A piece's slot is a group, counted from `first_group`.
struct SumMembers {
  SumGrid grid;
  LabelWindow window;
  size_t first_group;

  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const Place place(grid, thread);
    const Piece piece = grid.pieces[place.piece];
    OwnSums sums;
    for_own_lanes(window[place.batch].plane(first_group + piece.slot) + piece.first, piece.size,
                  place.stream, [&](uint32_t unit, uint32_t lanes) {
                    const Pair value = place.values[unit];
                    for (unsigned lane = 0; lane < kOwnLanes; ++lane)
                      sums.add(lane, (lanes >> lane & 1U) != 0 ? 1.0 : 0.0, value);
                  });
    sums.store(place.stream, grid.sums[place.cell]);
  }
};

}  // namespace restrap::gpu
