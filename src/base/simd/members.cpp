#include "base/simd/members.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/members.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd/streams-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

using Bytes = hn::ScalableTag<uint8_t>;

HWY_INLINE hn::Mask<Bytes> lanes_of(Members unit, size_t first_lane) {
  const uint64_t bits = unit >> first_lane;
  return hn::LoadMaskBits(Bytes(), reinterpret_cast<const uint8_t*>(&bits));
}

// Each binary digit of the chance, from the last, halves the chance so far and may add a half.
void random_members(Streams& streams, unsigned chance, std::span<Members> units) {
  const size_t whole = units.size() / 8 * 8;
  alignas(64) std::array<Members, 8> last;
  for (size_t first = 0; first < 8; first += kVectorBytes / 8) {
    StreamSlice random(streams, 8 * first);
    for (size_t at = 0; at < units.size(); at += 8) {
      auto bits = hn::Set(Words(), chance == kCertain ? ~Members{0} : 0);
      for (auto digit = static_cast<unsigned>(std::countr_zero(chance)); digit < kChanceDigits;
           ++digit) {
        const auto fair = random.next(Words());
        bits = (chance >> digit & 1U) != 0 ? hn::Or(bits, fair) : hn::And(bits, fair);
      }
      hn::StoreU(bits, Words(), at < whole ? &units[at + first] : &last[first]);
    }
  }
  std::copy_n(last.begin(), units.size() - whole, units.data() + whole);
}

void count_members(std::span<const Members> units, LaneTotals& totals) {
  const Bytes bytes;
  for (size_t start = 0; start < units.size(); start += 255) {
    LaneCounts subtotals;
    for (size_t lane = 0; lane < kLanes; lane += kVectorBytes) {
      auto count = hn::Zero(bytes);
      for (const Members unit : units.subspan(start, std::min<size_t>(255, units.size() - start))) {
        count = hn::Sub(count, hn::VecFromMask(bytes, lanes_of(unit, lane)));
      }
      hn::Store(count, bytes, &subtotals[lane]);
    }
    for (size_t lane = 0; lane < kLanes; ++lane) totals[lane] += subtotals[lane];
  }
}

void expand_members(std::span<const Members> units, LaneCounts* counts) {
  const Bytes bytes;
  for (size_t unit = 0; unit < units.size(); ++unit) {
    for (size_t lane = 0; lane < kLanes; lane += kVectorBytes) {
      hn::Store(hn::IfThenElseZero(lanes_of(units[unit], lane), hn::Set(bytes, 1)), bytes,
                &counts[unit][lane]);
    }
  }
}

void member_weights(std::span<const Members> units, size_t lane, double* HWY_RESTRICT weights) {
  for (size_t unit = 0; unit < units.size(); ++unit) {
    weights[unit] =
        std::bit_cast<double>((0 - (units[unit] >> lane & 1U)) & std::bit_cast<uint64_t>(1.0));
  }
}

// Swaps the off-diagonal quarters of ever smaller squares.
template <unsigned kSide>
HWY_INLINE void swap_quarters(uint64_t* words) {
  constexpr uint64_t kLow = UINT64_MAX / ((uint64_t{1} << kSide) + 1);
  for (size_t square = 0; square < kLanes; square += 2 * kSide) {
    for (size_t i = square; i < square + kSide; ++i) {
      const uint64_t differing = ((words[i] >> kSide) ^ words[i + kSide]) & kLow;
      words[i] ^= differing << kSide;
      words[i + kSide] ^= differing;
    }
  }
  if constexpr (kSide > 1) swap_quarters<kSide / 2>(words);
}

void transpose_bits(PerLane<uint64_t>& words) { swap_quarters<32>(words.data()); }

HWY_INLINE uint64_t without_lowest(uint64_t bits, size_t count) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return _pdep_u64(UINT64_MAX << count, bits);
#else
  for (; count > 0; --count) bits &= bits - 1;
  return bits;
#endif
}

void values_from_rank(std::span<const PerLane<uint64_t>> blocks, const double* sorted,
                      size_t first_lane, size_t lanes, size_t rank, std::span<Wide> out) {
  for (size_t own = 0; own < lanes; ++own) {
    const size_t lane = first_lane + own;
    size_t block = 0;
    size_t left = rank;
    for (size_t held = 0; (held = hwy::PopCount(blocks[block][lane])) <= left; ++block)
      left -= held;
    uint64_t bits = without_lowest(blocks[block][lane], left);
    for (Wide& values : out) {
      while (bits == 0) bits = blocks[++block][lane];
      values[own] = sorted[block * kLanes + std::countr_zero(bits)];
      bits &= bits - 1;
    }
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(random_members);
HWY_EXPORT(count_members);
HWY_EXPORT(expand_members);
HWY_EXPORT(member_weights);
HWY_EXPORT(transpose_bits);
HWY_EXPORT(values_from_rank);

void random_members(Streams& streams, unsigned chance, std::span<Members> units) {
  HWY_DYNAMIC_DISPATCH(random_members)(streams, chance, units);
}

LaneTotals count_members(std::span<const Members> units) {
  LaneTotals totals{};
  HWY_DYNAMIC_DISPATCH(count_members)(units, totals);
  return totals;
}

void add_member_sums(std::span<const Members> units, std::span<const Summand> summands,
                     std::span<LaneValues> sums) {
  std::array<LaneCounts, 256> counts;
  for (size_t first = 0; first < units.size(); first += counts.size()) {
    const auto tile = units.subspan(first, std::min(counts.size(), units.size() - first));
    HWY_DYNAMIC_DISPATCH(expand_members)(tile, counts.data());
    add_weighted_sums({counts.data(), tile.size()}, first, summands, sums);
  }
}

void member_weights(std::span<const Members> units, size_t lane, std::span<double> weights) {
  HWY_DYNAMIC_DISPATCH(member_weights)(units, lane, weights.data());
}

void transpose_bits(PerLane<uint64_t>& words) { HWY_DYNAMIC_DISPATCH(transpose_bits)(words); }

void values_from_rank(std::span<const PerLane<uint64_t>> blocks, const double* sorted,
                      size_t first_lane, size_t lanes, size_t rank, std::span<Wide> out) {
  HWY_DYNAMIC_DISPATCH(values_from_rank)(blocks, sorted, first_lane, lanes, rank, out);
}

}  // namespace restrap
#endif
