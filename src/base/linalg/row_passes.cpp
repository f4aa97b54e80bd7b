#include "base/linalg/row_passes.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/linalg/row_passes.cpp"
#include <hwy/foreach_target.h>
// These must follow the one above.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;

constexpr size_t kDoubles = HWY_MAX_BYTES / sizeof(double);

HWY_INLINE hn::Vec<Reals> load(const double* from) { return hn::Load(Reals(), from); }

// Row i, after asking for one that is needed soon, since listed rows lie far apart.
HWY_INLINE const double* row_at(const double* data, size_t stride, RowList rows, size_t i) {
  constexpr size_t kAhead = 24;
  if (i + kAhead < rows.size()) hwy::Prefetch(data + rows[i + kAhead] * stride);
  return data + rows[i] * stride;
}

// Value i goes to running sum i mod 8, however many vectors those take. A long row has four of
// each, so that no addition waits for the last.
template <class Add>
HWY_INLINE double sum_along(size_t stride, Add add) {
  constexpr size_t kLine = Matrix::kPadding;
  alignas(64) std::array<double, kLine> s;
  for (size_t part = 0; part < kLine; part += kDoubles) {
    auto sum = hn::Zero(Reals());
    size_t at = part;
    if (stride >= 8 * kLine) {
      std::array sums = {sum, sum, sum, sum};
      for (; at + 3 * kLine < stride; at += 4 * kLine) {
        for (size_t i = 0; i < 4; ++i) sums[i] = add(at + i * kLine, sums[i]);
      }
      sum = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
    }
    for (; at < stride; at += kLine) sum = add(at, sum);
    hn::Store(sum, Reals(), &s[part]);
  }
  return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

void row_products(const Matrix& x, RowList rows, const double* weights, std::span<double> out) {
  const size_t stride = x.stride();
  for (size_t i = 0; i < out.size(); ++i) {
    const double* row = row_at(x.data(), stride, rows, i);
    out[i] = sum_along(stride, [&](size_t at, auto sum) HWY_ATTR {
      return hn::MulAdd(load(row + at), load(weights + at), sum);
    });
  }
}

double squared_distance(const double* a, const double* b, const double* weights, size_t stride) {
  return sum_along(stride, [&](size_t at, auto sum) HWY_ATTR {
    const auto gap = hn::Sub(load(a + at), load(b + at));
    return hn::MulAdd(hn::Mul(gap, load(weights + at)), gap, sum);
  });
}

template <class Rule>
HWY_INLINE void map_rows(Strided x, RowList rows, Cells out, Rule rule) {
  for (size_t i = 0; i < rows.size(); ++i, out.data += out.stride) {
    const double* row = row_at(x.data, x.row_step, rows, i);
    for (size_t at = 0; at < x.columns; at += kDoubles) {
      hn::Store(rule(i, at, load(row + at)), Reals(), out.data + at);
    }
  }
}

void copy_rows(const Matrix& x, RowList rows, Cells out) {
  map_rows(x.all(), rows, out, [](size_t, size_t, auto values) HWY_ATTR { return values; });
}

void rescale_rows(const Strided& x, RowList rows, const double* centres, const double* factors,
                  Cells out) {
  map_rows(x, rows, out, [&](size_t, size_t at, auto values) HWY_ATTR {
    return hn::Mul(hn::Sub(values, load(centres + at)), load(factors + at));
  });
}

void weigh_rows(const Matrix& x, std::span<const double> factors, Matrix& out) {
  map_rows(x.all(), {0, factors.size()}, out.from(), [&](size_t i, size_t, auto values) HWY_ATTR {
    return hn::Mul(values, hn::Set(Reals(), factors[i]));
  });
}

// A few rows at a time, so that a wide table's sums are seldom stored.
void add_column_sums(const Matrix& x, RowList rows, const double* origin,
                     std::span<const double> weights, Matrix& sums) {
  constexpr size_t kAtOnce = 8;
  const size_t stride = x.stride();
  std::array<const double*, kAtOnce> lines;
  for (size_t first = 0; first < rows.size(); first += kAtOnce) {
    const size_t count = std::min(kAtOnce, rows.size() - first);
    for (size_t i = 0; i < count; ++i) lines[i] = row_at(x.data(), stride, rows, first + i);
    for (size_t at = 0; at < stride; at += kDoubles) {
      const auto centre = origin == nullptr ? hn::Zero(Reals()) : load(origin + at);
      std::array found = {hn::Zero(Reals()), hn::Zero(Reals()), hn::Zero(Reals())};
      for (size_t i = 0; i < count; ++i) {
        const auto value = hn::Sub(load(lines[i] + at), centre);
        found[0] = hn::Add(found[0], value);
        found[1] = hn::MulAdd(value, value, found[1]);
        if (weights.empty()) continue;
        found[2] = hn::MulAdd(value, hn::Set(Reals(), weights[first + i]), found[2]);
      }
      for (size_t kind = 0; kind < (weights.empty() ? 2 : 3); ++kind) {
        double* cell = sums.data() + kind * stride + at;
        hn::Store(hn::Add(load(cell), found[kind]), Reals(), cell);
      }
    }
  }
}

size_t nonzero_columns(std::span<const double> row, Row* out) {
  size_t count = 0;
  for (size_t at = 0; at < row.size(); at += kDoubles) {
    uint64_t bits = 0;
    hn::StoreMaskBits(Reals(), hn::Ne(load(&row[at]), hn::Zero(Reals())),
                      reinterpret_cast<uint8_t*>(&bits));
    for (; bits != 0; bits &= bits - 1)
      out[count++] = at + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
  }
  return count;
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(row_products);
HWY_EXPORT(squared_distance);
HWY_EXPORT(copy_rows);
HWY_EXPORT(rescale_rows);
HWY_EXPORT(weigh_rows);
HWY_EXPORT(add_column_sums);
HWY_EXPORT(nonzero_columns);

void row_products(const Matrix& x, RowList rows, const double* weights, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(row_products)(x, rows, weights, out);
}

double squared_distance(const double* a, const double* b, const double* weights, size_t stride) {
  return HWY_DYNAMIC_DISPATCH(squared_distance)(a, b, weights, stride);
}

void copy_rows(const Matrix& x, RowList rows, Cells out) {
  HWY_DYNAMIC_DISPATCH(copy_rows)(x, rows, out);
}

void rescale_rows(const Strided& x, RowList rows, const double* centres, const double* factors,
                  Cells out) {
  HWY_DYNAMIC_DISPATCH(rescale_rows)(x, rows, centres, factors, out);
}

void weigh_rows(const Matrix& x, std::span<const double> factors, Matrix& out) {
  HWY_DYNAMIC_DISPATCH(weigh_rows)(x, factors, out);
}

void add_column_sums(const Matrix& x, RowList rows, const double* origin,
                     std::span<const double> weights, Matrix& sums) {
  HWY_DYNAMIC_DISPATCH(add_column_sums)(x, rows, origin, weights, sums);
}

std::span<const Row> nonzero_columns(const Matrix& x, size_t row, std::span<Row> buffer) {
  return buffer.first(HWY_DYNAMIC_DISPATCH(nonzero_columns)(x[row], buffer.data()));
}

}  // namespace restrap
#endif
