#include "base/linalg/products.hpp"

#include <array>
#include <utility>

#include "base/support/progress.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/linalg/products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kDoubles = HWY_MAX_BYTES / sizeof(double);
constexpr size_t kMostRows = HWY_MAX_BYTES == 64 || HWY_ARCH_ARM_A64 ? 8 : 4;
constexpr size_t kMostVectors = 3;

// A block of the product that fits in the registers.
template <size_t kRows, size_t kVectors>
HWY_NOINLINE void multiply_block(const Strided& a, const double* HWY_RESTRICT b, size_t b_stride,
                                 Cells out, bool adds) {
  const hn::ScalableTag<double> reals;
  std::array<hn::Vec<decltype(reals)>, kRows * kVectors> sums;
#pragma GCC unroll 24
  for (auto& sum : sums) sum = hn::Zero(reals);
  const double* column = a.data;
  for (size_t step = 0; step < a.columns; ++step, column += a.column_step, b += b_stride) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows; ++i) {
      const auto factor = hn::Set(reals, column[i * a.row_step]);
#pragma GCC unroll 3
      for (size_t j = 0; j < kVectors; ++j) {
        auto& sum = sums[i * kVectors + j];
        sum = hn::MulAdd(factor, hn::Load(reals, b + j * kDoubles), sum);
      }
    }
  }
#pragma GCC unroll 24
  for (size_t at = 0; at < sums.size(); ++at) {
    double* cell = out.data + at / kVectors * out.stride + at % kVectors * kDoubles;
    hn::Store(adds ? hn::Add(hn::Load(reals, cell), sums[at]) : sums[at], reals, cell);
  }
}

template <size_t... kIndex>
constexpr auto blocks_of(std::index_sequence<kIndex...> /*sizes*/) {
  return std::array{&multiply_block<kIndex / kMostVectors + 1, kIndex % kMostVectors + 1>...};
}

// These rows of the product, for a depth that keeps a strip of b in the first-level cache.
HWY_INLINE void multiply_panel(Strided a, size_t first_row, size_t end_row, const Strided& b,
                               Cells out, Shape shape, bool adds) {
  static constexpr auto kBlocks = blocks_of(std::make_index_sequence<kMostRows * kMostVectors>());
  const double* const corner = a.data;
  for (size_t column = 0; column < b.columns; column += kMostVectors * kDoubles) {
    for (size_t row = first_row; row < end_row; row += kMostRows) {
      const size_t rows = std::min(kMostRows, end_row - row);
      const size_t end = shape == Shape::lower ? row + rows : b.columns;
      if (end <= column) continue;
      const size_t vectors = std::min(kMostVectors, (end - column + kDoubles - 1) / kDoubles);
      a.data = corner + row * a.row_step;
      kBlocks[(rows - 1) * kMostVectors + vectors - 1](
          a, b.data + column, b.row_step, {out.data + row * out.stride + column, out.stride}, adds);
    }
  }
}

void multiply(const Strided& a, const Strided& b, Cells out, Shape shape, bool adds) {
  constexpr size_t kPanelRows = 192;
  constexpr size_t kDepth = 128;
  for (size_t row = 0; row < a.rows; row += kPanelRows) {
    for (size_t start = 0; start < a.columns; start += kDepth) {
      Strided part = a;
      part.data += start * a.column_step;
      part.columns = std::min(kDepth, a.columns - start);
      Strided strip = b;
      strip.data += start * b.row_step;
      multiply_panel(part, row, std::min(a.rows, row + kPanelRows), strip, out, shape,
                     adds || start > 0);
    }
  }
}

// Square blocks are turned in the registers. The last ones overlap those before them.
template <size_t kSide>
HWY_INLINE void turn_blocks(std::span<const double* const> lines, const double* origins,
                            size_t length, double* HWY_RESTRICT out, size_t stride) {
  const hn::FixedTag<double, kSide> side;
  for (size_t line = 0; line < lines.size(); line += kSide) {
    const size_t i = std::min(line, lines.size() - kSide);
    const auto origin = hn::LoadU(side, origins + i);
    for (size_t place = 0; place < length; place += kSide) {
      const size_t j = std::min(place, length - kSide);
      std::array<hn::Vec<decltype(side)>, kSide> block;
#pragma GCC unroll 8
      for (size_t a = 0; a < kSide; ++a) block[a] = hn::LoadU(side, lines[i + a] + j);
#pragma GCC unroll 3
      for (size_t dealt = 1; dealt < kSide; dealt *= 2) {
        const auto before = block;
#pragma GCC unroll 4
        for (size_t a = 0; a < kSide / 2; ++a) {
          block[a] = hn::ConcatEven(side, before[2 * a + 1], before[2 * a]);
          block[a + kSide / 2] = hn::ConcatOdd(side, before[2 * a + 1], before[2 * a]);
        }
      }
#pragma GCC unroll 8
      for (size_t a = 0; a < kSide; ++a) {
        hn::StoreU(hn::Sub(block[a], origin), side, out + (j + a) * stride + i);
      }
    }
  }
}

void lines_to_columns(std::span<const double* const> lines, const double* origins, size_t length,
                      double* HWY_RESTRICT out, size_t stride) {
  const size_t side = std::min(lines.size(), length);
  if (side >= kDoubles) return turn_blocks<kDoubles>(lines, origins, length, out, stride);
  if (side >= 4)
    return turn_blocks<std::min<size_t>(4, kDoubles)>(lines, origins, length, out, stride);
  for (size_t i = 0; i < lines.size(); ++i) {
    for (size_t j = 0; j < length; ++j) out[j * stride + i] = lines[i][j] - origins[i];
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(multiply);
HWY_EXPORT(lines_to_columns);

namespace {

void checkpoint_if_large(const Strided& a, const Strided& b) {
  if (a.rows * a.columns * b.columns > 100'000) checkpoint();
}

}  // namespace

void add_product(const Strided& a, const Strided& b, Cells out, Shape shape) {
  checkpoint_if_large(a, b);
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, out, shape, true);
}

void set_product(const Strided& a, const Strided& b, Cells out) {
  checkpoint_if_large(a, b);
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, out, Shape::full, false);
}

void lines_to_columns(std::span<const double* const> lines, const double* origins, size_t length,
                      Cells out) {
  HWY_DYNAMIC_DISPATCH(lines_to_columns)(lines, origins, length, out.data, out.stride);
}

void rows_to_columns(const Strided& x, RowList rows, Cells out) {
  constexpr size_t kAtOnce = 64;
  static constexpr std::array<double, kAtOnce> kZeros{};
  std::array<const double*, kAtOnce> lines;
  for (size_t first = 0; first < rows.size(); first += kAtOnce) {
    const RowList some = rows.part(first, kAtOnce);
    for (size_t i = 0; i < some.size(); ++i) lines[i] = x.data + some[i] * x.row_step;
    lines_to_columns({lines.data(), some.size()}, kZeros.data(), x.columns,
                     {out.data + first, out.stride});
  }
}

}  // namespace restrap
#endif
