#include "base/simd/counts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/counts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd/streams-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

using Bytes = hn::ScalableTag<uint8_t>;
using Pairs = hn::ScalableTag<uint16_t>;

struct Unsettled {
  uint64_t lanes;
  uint32_t row;
};

constexpr size_t kVectors = kLanes / kVectorBytes;

// Adds each lane's byte to its total.
HWY_INLINE void add_bytes(hn::Vec<Bytes> bytes, uint16_t* totals) {
  const Pairs pairs;
  const hn::Half<Bytes> half;
  const size_t step = hn::Lanes(pairs);
  hn::Store(hn::Load(pairs, totals) + hn::PromoteTo(pairs, hn::LowerHalf(half, bytes)), pairs,
            totals);
  hn::Store(hn::Load(pairs, totals + step) + hn::PromoteTo(pairs, hn::UpperHalf(half, bytes)),
            pairs, totals + step);
}

// Fills a tile, leaving 0 in the cells that the table's levels do not settle. Returns how many rows
// have such a cell. A row's vectors go together, since one alone would wait for its generator.
template <size_t... kVector>
HWY_INLINE size_t fill_tile(std::index_sequence<kVector...> /*each*/, Streams& streams,
                            const PoissonTable& table, std::span<LaneCounts> tile,
                            LaneTotals& totals, Unsettled* unsettled) {
  const Bytes bytes;
  const Pairs pairs;
  std::array<hn::Vec<Bytes>, PoissonTable::kLevels> levels;
  for (size_t i = 0; i < levels.size(); ++i) levels[i] = hn::LoadDup128(bytes, table.level(i));
  const auto look_up = [&](size_t level, auto bits) HWY_ATTR {
    return hn::TableLookupBytes(levels[level],
                                hn::And(hn::BitCast(bytes, bits), hn::Set(bytes, 0x0F)));
  };
  StreamSlice random[] = {{streams, kVector * kVectorBytes}...};
  PerLane<uint16_t> tile_totals{};
  size_t found = 0;
  // Table counts are below 16, so 16 rows can be added up in bytes.
  for (size_t start = 0; start < tile.size(); start += 16) {
    std::array<hn::Vec<Bytes>, kVectors> subtotals;
    subtotals.fill(hn::Zero(bytes));
    const size_t end = std::min(start + 16, tile.size());
    for (size_t row = start; row < end; ++row) {
      uint64_t lanes = 0;
      for (size_t i = 0; i < kVectors; ++i) {
        const auto first = random[i].next(pairs);
        const auto second = random[i].next(pairs);
        auto cells = hn::Max(hn::Max(look_up(0, first), look_up(1, hn::ShiftRight<4>(first))),
                             hn::Max(look_up(2, second), look_up(3, hn::ShiftRight<4>(second))));
        uint64_t own = 0;
        hn::StoreMaskBits(bytes, hn::Eq(cells, hn::Zero(bytes)), reinterpret_cast<uint8_t*>(&own));
        lanes |= own << i * kVectorBytes;
        cells = hn::And(cells, hn::Set(bytes, PoissonTable::kCountBits));
        hn::Store(cells, bytes, &tile[row][i * kVectorBytes]);
        subtotals[i] = hn::Add(subtotals[i], cells);
      }
      unsettled[found] = {lanes, static_cast<uint32_t>(row)};
      found += lanes != 0 ? 1 : 0;
    }
    for (size_t i = 0; i < kVectors; ++i) add_bytes(subtotals[i], &tile_totals[i * kVectorBytes]);
  }
  for (size_t lane = 0; lane < kLanes; ++lane) totals[lane] += tile_totals[lane];
  return found;
}

void poisson_counts(Streams& streams, const PoissonTable& table, std::span<LaneCounts> counts,
                    LaneTotals& totals) {
  std::array<Unsettled, kPoissonTileRows> unsettled;
  for (size_t start = 0; start < counts.size(); start += kPoissonTileRows) {
    const auto tile = counts.subspan(start, std::min(kPoissonTileRows, counts.size() - start));
    const size_t found = fill_tile(std::make_index_sequence<kVectors>(), streams, table, tile,
                                   totals, unsettled.data());
    for (auto [lanes, row] : std::span(unsettled.data(), found)) {
      for (; lanes != 0; lanes &= lanes - 1) {
        const size_t lane = std::countr_zero(lanes);
        const uint8_t count = table.remainder(unit_interval(streams.next(lane / 8)));
        tile[row][lane] = count;
        totals[lane] += count;
      }
    }
  }
}

void tallied_counts(Streams& streams, std::span<LaneCounts> counts, LaneTotals& totals) {
  const Bytes bytes;
  const Pairs pairs;
  const size_t rows = counts.size();
  const auto bound = hn::Set(pairs, static_cast<uint16_t>(rows));
  const auto biased_below = hn::Set(pairs, static_cast<uint16_t>(65536 % (rows * rows)));
  LaneCounts drawn;
  for (size_t first_lane = 0; first_lane < kLanes; first_lane += kVectorBytes) {
    StreamSlice random(streams, first_lane);
    std::array<hn::Vec<Bytes>, kMostTalliedRows> picks;
    // Two rows from 16 bits, as the digits of one bounded integer (Lemire, 2019).
    for (size_t draw = 0; draw < rows; ++draw) {
      const auto bits = random.next(pairs);
      const auto rest = hn::Mul(bits, bound);
      const auto both =
          hn::Or(hn::MulHigh(bits, bound), hn::ShiftLeft<8>(hn::MulHigh(rest, bound)));
      const auto biased = hn::Lt(hn::Mul(rest, bound), biased_below);
      picks[draw] = hn::BitCast(bytes, hn::Or(both, hn::VecFromMask(pairs, biased)));
    }
    auto total = hn::Zero(bytes);
    for (size_t row = 0; row < rows; ++row) {
      const auto wanted = hn::Set(bytes, static_cast<uint8_t>(row));
      auto count = hn::Zero(bytes);
      for (size_t draw = 0; draw < rows; ++draw) {
        count = hn::Sub(count, hn::VecFromMask(bytes, hn::Eq(picks[draw], wanted)));
      }
      hn::Store(count, bytes, &counts[row][first_lane]);
      total = hn::Add(total, count);
    }
    hn::Store(total, bytes, &drawn[first_lane]);
  }
  std::copy(drawn.begin(), drawn.end(), totals.begin());
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(poisson_counts);
HWY_EXPORT(tallied_counts);

LaneTotals poisson_counts(Streams& streams, const PoissonTable& table,
                          std::span<LaneCounts> counts) {
  LaneTotals totals{};
  HWY_DYNAMIC_DISPATCH(poisson_counts)(streams, table, counts, totals);
  return totals;
}

LaneTotals tallied_counts(Streams& streams, std::span<LaneCounts> counts) {
  LaneTotals totals;
  HWY_DYNAMIC_DISPATCH(tallied_counts)(streams, counts, totals);
  return totals;
}

}  // namespace restrap
#endif
