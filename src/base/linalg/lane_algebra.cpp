#include "base/linalg/lane_algebra.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/linalg/lane_algebra.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;

constexpr size_t kDoubles = HWY_MAX_BYTES / sizeof(double);
using LaneVectors = std::array<hn::Vec<Reals>, kLanes / kDoubles>;

// Unrolled, so that running sums stay in the registers.
template <class Step>
HWY_INLINE void each_part(Step step) {
#pragma GCC unroll 32
  for (size_t part = 0; part < kLanes / kDoubles; ++part) step(part);
}

HWY_INLINE hn::Vec<Reals> load(const double* rows, size_t row, size_t part) {
  return hn::Load(Reals(), rows + row * kLanes + part * kDoubles);
}

HWY_INLINE void store(hn::Vec<Reals> value, double* rows, size_t row, size_t part) {
  hn::StoreU(value, Reals(), rows + row * kLanes + part * kDoubles);
}

// Adds each of the first `count` rows of `a`, with each lane times its factor, to that row of
// `out`.
HWY_INLINE void add_scaled(const double* a, size_t count, const LaneVectors& factors, double* out) {
  for (size_t row = 0; row < count; ++row) {
    each_part([&](size_t part) HWY_ATTR {
      store(hn::MulAdd(load(a, row, part), factors[part], load(out, row, part)), out, row, part);
    });
  }
}

HWY_INLINE void store_dots(const double* a, const double* b, size_t rows, double* out) {
  LaneVectors sums;
  each_part([&](size_t part) HWY_ATTR { sums[part] = hn::Zero(Reals()); });
  for (size_t row = 0; row < rows; ++row) {
    each_part([&](size_t part) HWY_ATTR {
      sums[part] = hn::MulAdd(load(a, row, part), load(b, row, part), sums[part]);
    });
  }
  each_part([&](size_t part) HWY_ATTR { store(sums[part], out, 0, part); });
}

void to_weights(std::span<const LaneCounts> counts, double* out) {
  const hn::Rebind<uint8_t, Reals> bytes;
  const hn::Rebind<int32_t, Reals> whole;
  for (size_t row = 0; row < counts.size(); ++row) {
    each_part([&](size_t part) HWY_ATTR {
      const auto some = hn::LoadU(bytes, &counts[row][part * kDoubles]);
      store(hn::PromoteTo(Reals(), hn::PromoteTo(whole, some)), out, row, part);
    });
  }
}

void lane_dots(const double* a, const double* b, size_t rows, double* out) {
  store_dots(a, b, rows, out);
}

void set_pairs(const double* a, size_t size, double* packed) {
  for (size_t i = 0; i < size; packed += ++i * kLanes) {
    LaneVectors own;
    each_part([&](size_t part) HWY_ATTR { own[part] = load(a, i, part); });
    for (size_t j = 0; j <= i; ++j) {
      each_part([&](size_t part)
                    HWY_ATTR { store(hn::Mul(own[part], load(a, j, part)), packed, j, part); });
    }
  }
}

// With a category of many levels, most rows of `a` are 0 and add nothing.
HWY_INLINE void add_weighted_pairs(const double* a, size_t size, const double* weights,
                                   double* packed) {
  for (size_t i = 0; i < size; packed += ++i * kLanes) {
    LaneVectors factors;
    each_part([&](size_t part)
                  HWY_ATTR { factors[part] = hn::Mul(load(a, i, part), load(weights, 0, part)); });
    auto is_zero = hn::Eq(factors[0], hn::Zero(Reals()));
    each_part([&](size_t part) HWY_ATTR {
      is_zero = hn::And(is_zero, hn::Eq(factors[part], hn::Zero(Reals())));
    });
    if (i < Matrix::kPadding || !hn::AllTrue(Reals(), is_zero))
      add_scaled(a, i + 1, factors, packed);
  }
}

void add_pairs(const double* a, size_t size, const double* weights, double* packed) {
  add_weighted_pairs(a, size, weights, packed);
}

void packed_times(const double* packed, size_t size, const double* column, double* out,
                  std::span<const size_t> firsts) {
  for (size_t i = 0; i < size; packed += ++i * kLanes) {
    const size_t first = firsts.empty() ? 0 : firsts[i];
    const size_t skipped = first * kLanes;
    store_dots(packed + skipped, column + skipped, i + 1 - first, out + i * kLanes);
    LaneVectors factors;
    each_part([&](size_t part) HWY_ATTR { factors[part] = load(column, i, part); });
    add_scaled(packed + skipped, i - first, factors, out + skipped);
  }
}

void sweep(double* packed, size_t size, size_t pivot, double least, double* column) {
  const auto place = [&](size_t i) {
    return std::max(i, pivot) * (std::max(i, pivot) + 1) / 2 + std::min(i, pivot);
  };
  for (size_t i = 0; i < size; ++i) {
    each_part([&](size_t part) HWY_ATTR { store(load(packed, place(i), part), column, i, part); });
  }
  LaneValues factors;  // minus the pivot's reciprocal
  each_part([&](size_t part) HWY_ATTR {
    const auto own = load(column, pivot, part);
    const auto is_kept = hn::Gt(own, hn::Set(Reals(), least));
    store(hn::IfThenElseZero(is_kept, hn::Div(hn::Set(Reals(), -1), own)), factors.data(), 0, part);
  });
  add_weighted_pairs(column, size, factors.data(), packed);
  for (size_t i = 0; i < size; ++i) {
    each_part([&](size_t part) HWY_ATTR {
      const auto factor = load(factors.data(), 0, part);
      store(i == pivot ? factor : hn::Mul(hn::Neg(factor), load(column, i, part)), packed, place(i),
            part);
    });
  }
}

void add_sparse_product(std::span<const SparseEntry> entries, const double* b, double* out) {
  for (const SparseEntry entry : entries) {
    LaneVectors factors;
    each_part([&](size_t part) HWY_ATTR { factors[part] = hn::Set(Reals(), entry.value); });
    add_scaled(b + entry.column * kLanes, 1, factors, out + entry.row * kLanes);
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(to_weights);
HWY_EXPORT(lane_dots);
HWY_EXPORT(set_pairs);
HWY_EXPORT(add_pairs);
HWY_EXPORT(packed_times);
HWY_EXPORT(sweep);
HWY_EXPORT(add_sparse_product);

void to_weights(std::span<const LaneCounts> counts, Cells out) {
  HWY_DYNAMIC_DISPATCH(to_weights)(counts, out.data);
}

LaneValues lane_dots(const Matrix& a, const Matrix& b, size_t rows) {
  LaneValues sums;
  HWY_DYNAMIC_DISPATCH(lane_dots)(a.data(), b.data(), rows, sums.data());
  return sums;
}

void set_pairs(const Matrix& a, size_t size, Matrix& packed) {
  HWY_DYNAMIC_DISPATCH(set_pairs)(a.data(), size, packed.data());
}

void add_pairs(const Matrix& a, size_t size, std::span<const double> weights, Matrix& packed) {
  HWY_DYNAMIC_DISPATCH(add_pairs)(a.data(), size, weights.data(), packed.data());
}

void packed_times(const Matrix& packed, size_t size, const Matrix& column, Matrix& out,
                  std::span<const size_t> firsts) {
  HWY_DYNAMIC_DISPATCH(packed_times)(packed.data(), size, column.data(), out.data(), firsts);
}

void sweep(Matrix& packed, size_t pivot, double least, Matrix& column) {
  HWY_DYNAMIC_DISPATCH(sweep)(packed.data(), column.rows(), pivot, least, column.data());
}

void add_sparse_product(std::span<const SparseEntry> entries, const Matrix& b, Matrix& out) {
  HWY_DYNAMIC_DISPATCH(add_sparse_product)(entries, b.data(), out.data());
}

}  // namespace restrap
#endif
