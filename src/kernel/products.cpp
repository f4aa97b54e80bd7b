#include "kernel/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kDoubles = HWY_MAX_BYTES / sizeof(double);
constexpr size_t kMostRows = HWY_MAX_BYTES == 64 || HWY_ARCH_ARM_A64 ? 8 : 4;

// A block of the product that fits in the registers.
template <size_t kRows, size_t kVectors>
HWY_NOINLINE void add_block(const Strided& a, const double* HWY_RESTRICT b, size_t stride,
                            double* HWY_RESTRICT out) {
  const hn::ScalableTag<double> reals;
  std::array<hn::Vec<decltype(reals)>, kRows * kVectors> sums;
#pragma GCC unroll 24
  for (auto& sum : sums) sum = hn::Zero(reals);
  const double* column = a.data;
  for (size_t step = 0; step < a.columns; ++step, column += a.column_step, b += stride) {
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
    double* cell = out + at / kVectors * stride + at % kVectors * kDoubles;
    hn::Store(hn::Add(hn::Load(reals, cell), sums[at]), reals, cell);
  }
}

template <size_t kRows>
HWY_INLINE void add_rows(Strided a, const double* b, size_t first_row, size_t first_column,
                         Shape shape, Matrix& out) {
  constexpr std::array kBlocks = {&add_block<kRows, 1>, &add_block<kRows, 2>, &add_block<kRows, 3>};
  const size_t end = shape == Shape::lower ? first_row + kRows : out.columns();
  if (end <= first_column) return;
  a.data += first_row * a.row_step;
  const size_t vectors = std::min<size_t>(3, (end - first_column + kDoubles - 1) / kDoubles);
  kBlocks[vectors - 1](a, b + first_column, out.stride(), out[first_row].data() + first_column);
}

void add_product(const Strided& a, const Strided& b, Matrix& out, Shape shape) {
  constexpr size_t kDepth = 128;  // keeps a strip of b in the first-level cache
  for (size_t start = 0; start < a.columns; start += kDepth) {
    Strided part = a;
    part.data += start * a.column_step;
    part.columns = std::min(kDepth, a.columns - start);
    const double* strip = b.data + start * b.row_step;
    for (size_t column = 0; column < out.columns(); column += 3 * kDoubles) {
      size_t row = 0;
      for (; row + kMostRows <= a.rows; row += kMostRows) {
        add_rows<kMostRows>(part, strip, row, column, shape, out);
      }
      for (; row + 3 <= a.rows; row += 3) add_rows<3>(part, strip, row, column, shape, out);
      for (; row < a.rows; ++row) add_rows<1>(part, strip, row, column, shape, out);
    }
  }
}

void row_products(const Matrix& x, std::span<const Row> rows, const double* weights,
                  std::span<double> out) {
  const hn::ScalableTag<double> reals;
  const size_t stride = x.stride();
  for (size_t i = 0; i < out.size(); ++i) {
    const double* row = x[rows.empty() ? i : rows[i]].data();
    alignas(64) std::array<double, Matrix::kPadding> s;
    for (size_t part = 0; part < s.size(); part += kDoubles) {
      auto sum = hn::Zero(reals);
      for (size_t at = part; at < stride; at += Matrix::kPadding) {
        sum = hn::MulAdd(hn::Load(reals, row + at), hn::Load(reals, weights + at), sum);
      }
      hn::Store(sum, reals, &s[part]);
    }
    out[i] = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
  }
}

// Square blocks are turned in the registers.
void lines_to_columns(std::span<const double* const> lines, const double* origins, size_t length,
                      double* HWY_RESTRICT out, size_t stride) {
  constexpr size_t kSide = std::min<size_t>(4, kDoubles);
  const hn::FixedTag<double, kSide> side;
  const size_t whole_lines = lines.size() / kSide * kSide;
  const size_t whole_length = length / kSide * kSide;
  for (size_t i = 0; i < whole_lines; i += kSide) {
    const auto origin = hn::LoadU(side, origins + i);
    for (size_t j = 0; j < whole_length; j += kSide) {
      const auto load = [&](size_t line) HWY_ATTR { return hn::LoadU(side, lines[i + line] + j); };
      const auto store = [&](size_t row, auto values) HWY_ATTR {
        hn::StoreU(hn::Sub(values, origin), side, out + (j + row) * stride + i);
      };
      const auto even = hn::InterleaveLower(side, load(0), load(1));
      const auto odd = hn::InterleaveUpper(side, load(0), load(1));
      if constexpr (kSide == 2) {
        store(0, even);
        store(1, odd);
      } else {
        const auto later_even = hn::InterleaveLower(side, load(2), load(3));
        const auto later_odd = hn::InterleaveUpper(side, load(2), load(3));
        store(0, hn::ConcatLowerLower(side, later_even, even));
        store(1, hn::ConcatLowerLower(side, later_odd, odd));
        store(2, hn::ConcatUpperUpper(side, later_even, even));
        store(3, hn::ConcatUpperUpper(side, later_odd, odd));
      }
    }
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    for (size_t j = i < whole_lines ? whole_length : 0; j < length; ++j)
      out[j * stride + i] = lines[i][j] - origins[i];
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(add_product);
HWY_EXPORT(row_products);
HWY_EXPORT(lines_to_columns);

void lines_to_columns(std::span<const double* const> lines, const double* origins, size_t length,
                      double* out, size_t stride) {
  HWY_DYNAMIC_DISPATCH(lines_to_columns)(lines, origins, length, out, stride);
}

void add_product(const Strided& a, const Strided& b, Matrix& out, Shape shape) {
  HWY_DYNAMIC_DISPATCH(add_product)(a, b, out, shape);
}

void row_products(const Matrix& x, std::span<const Row> rows, std::span<const double> weights,
                  std::span<double> out) {
  Matrix padded(1, x.columns());
  std::ranges::copy(weights, padded.data());
  HWY_DYNAMIC_DISPATCH(row_products)(x, rows, padded.data(), out);
}

}  // namespace restrap
#endif
