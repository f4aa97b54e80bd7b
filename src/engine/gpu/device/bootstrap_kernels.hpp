#pragma once

#include "base/random/philox.hpp"
#include "base/simd/counts.hpp"
#include "engine/gpu/device/sum_kernels.hpp"

// LaneBootstrap's draws, summed as they are made. A thread does what one stream does in
// simd/counts.cpp and simd/indices.cpp, and the tests hold the two equal.
namespace restrap::gpu {

/// How one piece is drawn.
struct PieceDraws {
  /// Without a table, the draws are tallied.
  PieceDraws(const Key& of_stratum, uint32_t index, const PoissonTable* poisson)
      : key(of_stratum),
        chunk(index),
        is_tallied(poisson == nullptr),
        table(is_tallied ? PoissonTable(1) : *poisson) {
    for (size_t half = 0; half < cells.size(); ++half) {
      for (size_t byte = 0; byte < cells[half].size(); ++byte) {
        const uint8_t settled = table.level(2 * half)[byte % 16];
        cells[half][byte] = settled != 0 ? settled : table.level(2 * half + 1)[byte / 16];
      }
    }
  }

  /// Two of the table's levels at a time, by a whole random byte.
  alignas(128) std::array<std::array<uint8_t, 256>, PoissonTable::kLevels / 2> cells{};
  Key key;
  uint32_t chunk;
  bool is_tallied;
  PoissonTable table;
};

/// The counts before they are topped up.
struct StreamCounts {
  SumGrid grid;
  const PieceDraws* draws;
  const LaneTotals* wanted;  ///< by piece, then batch
  LaneTotals* short_by;      ///< by cell
  Generator* streams;        ///< by thread, as they are left

  struct Held : OwnSums {
    std::array<uint32_t, kOwnLanes> totals{};

    RESTRAP_HOST_DEVICE void take(unsigned lane, uint32_t count, Pair value) {
      totals[lane] += count;
      add(lane, count, value);
    }
  };

  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const Place place(grid, thread);
    const PieceDraws& piece = draws[place.piece];
    Generator random(philox_bits(piece.key, Purpose::lane_counts, grid.first_batch + place.batch,
                                 piece.chunk, place.stream));
    Held held;
    if (piece.is_tallied) tally(place, random, held);
    for (uint32_t first = 0; !piece.is_tallied && first < place.size; first += kPoissonTileRows) {
      const uint32_t left = place.size - first;
      count_tile(piece, place.values + first, left < kPoissonTileRows ? left : kPoissonTileRows,
                 random, held);
    }
    for (unsigned own = 0; own < kOwnLanes; ++own) {
      const unsigned lane = place.stream * kOwnLanes + own;
      const uint32_t target = wanted[place.piece * grid.batches + place.batch][lane];
      const bool overshot = held.totals[own] > target;
      if (overshot) held.lanes[own] = {};
      short_by[place.cell][lane] = target - (overshot ? 0 : held.totals[own]);
    }
    held.store(place.stream, grid.sums[place.cell]);
    streams[thread] = random;
  }

  RESTRAP_HOST_DEVICE static void tally(const Place& place, Generator& random, Held& held) {
    const uint32_t rows = place.size;
    for (uint32_t draw = 0; draw < rows; ++draw) {
      const uint64_t bits = random();
      for (unsigned lane = 0; lane < kOwnLanes; lane += 2) {
        const uint32_t first = (static_cast<uint32_t>(bits >> 8 * lane) & 0xFFFFU) * rows;
        const uint32_t second = (first & 0xFFFFU) * rows;
        const uint32_t is_fair = (second & 0xFFFFU) >= 65536 % (rows * rows) ? 1 : 0;
        held.take(lane, is_fair, place.values[first >> 16U]);
        held.take(lane + 1, is_fair, place.values[second >> 16U]);
      }
    }
  }

  RESTRAP_HOST_DEVICE static void count_tile(const PieceDraws& piece, const Pair* values,
                                             uint32_t rows, Generator& random, Held& held) {
    constexpr uint32_t kRowsInAWord = 64 / kOwnLanes;
    std::array<uint64_t, kPoissonTileRows / kRowsInAWord> unsettled;
    for (uint32_t start = 0; start < rows; start += kRowsInAWord) {
      uint64_t word = 0;
      for (uint32_t row = start; row < start + kRowsInAWord && row < rows; ++row) {
        const uint64_t first = random();
        const uint64_t second = random();
        const Pair value = values[row];
        uint32_t lanes = 0;
        for (unsigned lane = 0; lane < kOwnLanes; ++lane) {
          uint32_t cell = piece.cells[0][first >> 8 * lane & 0xFFU];
          if (cell == 0) cell = piece.cells[1][second >> 8 * lane & 0xFFU];
          lanes |= cell == 0 ? 1U << lane : 0;
          held.take(lane, cell & PoissonTable::kCountBits, value);
        }
        word |= uint64_t{lanes} << kOwnLanes * (row - start);
      }
      unsettled[start / kRowsInAWord] = word;
    }
    for (uint32_t start = 0; start < rows; start += kRowsInAWord) {
      for (uint64_t word = unsettled[start / kRowsInAWord]; word != 0; word &= word - 1) {
        const unsigned bit = lowest_bit(word);
        const uint32_t count = piece.table.remainder(random.uniform());
        const Pair value = values[start + bit / kOwnLanes];
        for (unsigned lane = 0; lane < kOwnLanes; ++lane)
          held.take(lane, lane == bit % kOwnLanes ? count : 0, value);
      }
    }
  }
};

/// One stream's share of `draw_indices`: two of every sixteen.
class StreamIndices {
 public:
  RESTRAP_HOST_DEVICE StreamIndices(const Generator& random, uint32_t bound, uint32_t count,
                                    unsigned stream)
      : random_(random),
        afterwards_(random),
        bound_(bound),
        biased_below_((0U - bound) % bound),
        steps_((count + 15) / 16),
        position_(2 * stream) {}

  /// Of the next one, among all the streams' indices.
  RESTRAP_HOST_DEVICE uint32_t position() const { return position_; }

  RESTRAP_HOST_DEVICE uint32_t next() {
    const bool is_even = position_ % 2 == 0;
    bits_ = is_even ? random_() : bits_ >> 32U;
    position_ += is_even ? 1 : 15;
    const uint64_t product = uint64_t{static_cast<uint32_t>(bits_)} * bound_;
    if (static_cast<uint32_t>(product) >= biased_below_) return product >> 32U;
    // A biased one is drawn again from where the stream stands after all the others.
    for (; steps_ > 0; --steps_) afterwards_();
    return afterwards_.below(bound_);
  }

 private:
  Generator random_, afterwards_;
  uint32_t bound_, biased_below_, steps_, position_;
  uint64_t bits_ = 0;
};

/// Adds the ordinary draws that each lane is short by.
struct TopUp {
  SumGrid grid;
  const LaneTotals* short_by;
  const Generator* streams;

  RESTRAP_HOST_DEVICE void operator()(size_t thread) const {
    const Place place(grid, thread);
    const LaneTotals& counts = short_by[place.cell];
    uint32_t all = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) all += counts[lane];
    if (all == 0) return;
    StreamIndices indices(streams[thread], place.size, all, place.stream);
    for (uint32_t lane = 0, end = 0; lane < kLanes; ++lane) {
      Pair sum{};
      for (end += counts[lane]; indices.position() < end;) {
        const Pair value = place.values[indices.next()];
        sum = {sum.first + value.first, sum.second + value.second};
      }
      add_across<kStreams>(grid.sums[place.cell].first[lane], sum.first);
      add_across<kStreams>(grid.sums[place.cell].second[lane], sum.second);
    }
  }
};

}  // namespace restrap::gpu
