#include "base/simd/weighted_sums.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/weighted_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::ScalableTag<uint8_t>;
using Reals = hn::ScalableTag<double>;

// A count below 16 times 2^-1022 is a double whose only non-zero byte is the seventh, so one byte
// shuffle turns counts into weights. The summands and the finished sums make up the power of two.
alignas(16) constexpr std::array<uint8_t, 16> kSeventhByte = {
    0x00, 0x10, 0x20, 0x28, 0x30, 0x34, 0x38, 0x3C, 0x40, 0x42, 0x44, 0x46, 0x48, 0x4A, 0x4C, 0x4E};
constexpr double kWeightScale = 0x1p-1022;
constexpr double kSummandScale = 0x1p960;
constexpr double kSumScale = 0x1p62;

constexpr size_t kTileRows = 256;
constexpr size_t kSummandsAtOnce = 5;
constexpr size_t kAccumulators = HWY_MAX_BYTES == 64 || HWY_ARCH_ARM_A64 ? 20 : 10;

struct Tile {
  std::span<const LaneCounts> counts;
  alignas(64) std::array<std::array<double, kTileRows>, kSummandsAtOnce> summands;
  // Lane 8i + j is at 8j + i, which is how the shuffles deal the lanes out.
  std::array<LaneValues, kSummandsAtOnce> sums;
};

void summand_values(const Summand& summand, size_t first_row, double scale, std::span<double> out) {
  double* HWY_RESTRICT values = out.data();
  const size_t rows = out.size();
  if (summand.empty()) std::fill_n(values, rows, scale);
  for (size_t factor = 0; factor < summand.size(); ++factor) {
    const double* HWY_RESTRICT column = summand[factor] + first_row;
    if (factor == 0) {
      for (size_t row = 0; row < rows; ++row) values[row] = scale * column[row];
    } else {
      for (size_t row = 0; row < rows; ++row) values[row] *= column[row];
    }
  }
}

// The shuffle that moves byte `byte` of each word to its seventh place and clears the rest.
HWY_INLINE hn::Vec<Bytes> picker(uint64_t byte) {
  constexpr uint64_t kClear = 0x8000808080808080;
  alignas(16) const std::array<uint64_t, 2> words = {kClear | byte << 48U, kClear | (byte + 8)
                                                                                        << 48U};
  return hn::BitCast(Bytes(), hn::LoadDup128(hn::ScalableTag<uint64_t>(), words.data()));
}

// False if some count is too large for one byte to encode.
template <size_t kSummands>
HWY_NOINLINE bool multiply_tile(Tile& tile) {
  constexpr size_t kPicks = std::min<size_t>(8, std::bit_floor(kAccumulators / kSummands));
  const Reals reals;
  const auto encoding = hn::LoadDup128(Bytes(), kSeventhByte.data());
  auto seen = hn::Zero(Bytes());
  for (size_t lane = 0; lane < kLanes; lane += HWY_MAX_BYTES) {
    for (size_t first_pick = 0; first_pick < 8; first_pick += kPicks) {
      std::array<hn::Vec<Bytes>, kPicks> pickers;
      std::array<hn::Vec<Reals>, kPicks * kSummands> sums;
      for (size_t j = 0; j < kPicks; ++j) pickers[j] = picker(first_pick + j);
      for (auto& sum : sums) sum = hn::Zero(reals);
      for (size_t row = 0; row < tile.counts.size(); ++row) {
        const auto counts = hn::Load(Bytes(), &tile.counts[row][lane]);
        const auto encoded = hn::TableLookupBytes(encoding, counts);
        seen = hn::Or(seen, counts);
        std::array<hn::Vec<Reals>, kPicks> weights;
        for (size_t k = 0; k < kSummands; ++k) {
          const auto value = hn::Set(reals, tile.summands[k][row]);
          for (size_t j = 0; j < kPicks; ++j) {
            // Made as late as can be, since AVX2 has too few registers to hold them all.
            if (k == 0)
              weights[j] = hn::BitCast(reals, hn::TableLookupBytesOr0(encoded, pickers[j]));
            sums[k * kPicks + j] = hn::MulAdd(weights[j], value, sums[k * kPicks + j]);
          }
        }
      }
      for (size_t k = 0; k < kSummands; ++k) {
        for (size_t j = 0; j < kPicks; ++j) {
          hn::Store(sums[k * kPicks + j], reals, &tile.sums[k][(first_pick + j) * 8 + lane / 8]);
        }
      }
    }
  }
  return hn::AllTrue(Bytes(), hn::Lt(seen, hn::Set(Bytes(), kSeventhByte.size())));
}

HWY_NOINLINE void multiply_large_counts(size_t summands, Tile& tile) {
  for (size_t k = 0; k < summands; ++k) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      double sum = 0;
      for (size_t row = 0; row < tile.counts.size(); ++row) {
        sum = std::fma(tile.counts[row][lane] * kWeightScale, tile.summands[k][row], sum);
      }
      tile.sums[k][lane % 8 * 8 + lane / 8] = sum;
    }
  }
}

void add_weighted_sums(std::span<const LaneCounts> counts, size_t first_row,
                       std::span<const Summand> summands, std::span<LaneValues> sums) {
  constexpr std::array kMultipliers = {&multiply_tile<1>, &multiply_tile<2>, &multiply_tile<3>,
                                       &multiply_tile<4>, &multiply_tile<kSummandsAtOnce>};
  Tile tile;
  for (size_t start = 0; start < counts.size(); start += kTileRows) {
    tile.counts = counts.subspan(start, std::min(kTileRows, counts.size() - start));
    for (size_t first = 0; first < summands.size(); first += kSummandsAtOnce) {
      const size_t width = std::min(kSummandsAtOnce, summands.size() - first);
      for (size_t k = 0; k < width; ++k) {
        summand_values(summands[first + k], first_row + start, kSummandScale,
                       {tile.summands[k].data(), tile.counts.size()});
      }
      if (!kMultipliers[width - 1](tile)) multiply_large_counts(width, tile);
      for (size_t k = 0; k < width; ++k) {
        for (size_t i = 0; i < 8; ++i) {
          for (size_t j = 0; j < 8; ++j) {
            sums[first + k][8 * i + j] += tile.sums[k][8 * j + i] * kSumScale;
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(summand_values);
HWY_EXPORT(add_weighted_sums);

void summand_values(const Summand& summand, size_t first_row, double scale, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(summand_values)(summand, first_row, scale, out);
}

void add_weighted_sums(std::span<const LaneCounts> counts, size_t first_row,
                       std::span<const Summand> summands, std::span<LaneValues> sums) {
  HWY_DYNAMIC_DISPATCH(add_weighted_sums)(counts, first_row, summands, sums);
}

}  // namespace restrap
#endif
