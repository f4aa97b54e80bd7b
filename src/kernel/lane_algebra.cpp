#include "kernel/lane_algebra.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/lane_algebra.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// Unrolled, so that running sums stay in the registers.
template <class Step>
HWY_INLINE void each_lane(Step step) {
  constexpr size_t kWidth = HWY_MAX_BYTES / sizeof(double);
#pragma GCC unroll 32
  for (size_t part = 0; part < kLanes / kWidth; ++part) step(part, part * kWidth);
}

namespace hn = hwy::HWY_NAMESPACE;
using LaneVectors = std::array<hn::Vec<hn::ScalableTag<double>>, kLanes * 8 / HWY_MAX_BYTES>;

HWY_INLINE LaneVectors dots_of_lanes(const double* a, const double* b, size_t rows) {
  const hn::ScalableTag<double> reals;
  LaneVectors sums;
  each_lane([&](size_t part, size_t) HWY_ATTR { sums[part] = hn::Zero(reals); });
  for (size_t row = 0; row < rows; ++row, a += kLanes, b += kLanes) {
    each_lane([&](size_t part, size_t at) HWY_ATTR {
      sums[part] = hn::MulAdd(hn::Load(reals, a + at), hn::Load(reals, b + at), sums[part]);
    });
  }
  return sums;
}

void lane_dots(const double* a, const double* b, size_t rows, double* out) {
  const LaneVectors sums = dots_of_lanes(a, b, rows);
  each_lane([&](size_t part, size_t at)
                HWY_ATTR { hn::Store(sums[part], hn::ScalableTag<double>(), out + at); });
}

void multiply_cells(const double* HWY_RESTRICT a, const double* HWY_RESTRICT b, size_t cells,
                    double* HWY_RESTRICT out) {
  for (size_t at = 0; at < cells; ++at) out[at] = a[at] * b[at];
}

void add_scaled_lanes(const double* HWY_RESTRICT a, const double* HWY_RESTRICT factors, size_t rows,
                      double* HWY_RESTRICT out) {
  for (size_t row = 0; row < rows; ++row, a += kLanes, out += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) out[lane] += a[lane] * factors[lane];
  }
}

void scale_rows(const double* HWY_RESTRICT a, std::span<const double> factors, double sign,
                double* HWY_RESTRICT out) {
  for (const double factor : factors) {
    for (size_t lane = 0; lane < kLanes; ++lane) out[lane] = sign * factor * a[lane];
    a += kLanes;
    out += kLanes;
  }
}

void squared_distances(const double* HWY_RESTRICT a, std::span<const double> centres, double scale,
                       double* HWY_RESTRICT out) {
  for (const double centre : centres) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      out[lane] = scale * (a[lane] - centre) * (a[lane] - centre);
    }
    a += kLanes;
    out += kLanes;
  }
}

HWY_INLINE void add_scores(std::span<const double> row, const double* changes, bool is_first,
                           double* scores) {
  const hn::ScalableTag<double> reals;
  const size_t k = row.size() - 1;
  LaneVectors residuals;
  each_lane([&](size_t part, size_t) HWY_ATTR { residuals[part] = hn::Set(reals, row[k]); });
  for (size_t a = 0; a < k; ++a, changes += kLanes) {
    const auto value = hn::Set(reals, row[a]);
    each_lane([&](size_t part, size_t at) HWY_ATTR {
      residuals[part] = hn::NegMulAdd(value, hn::Load(reals, changes + at), residuals[part]);
    });
  }
  for (size_t a = 0; a < k; ++a, scores += kLanes) {
    const auto value = hn::Set(reals, row[a]);
    each_lane([&](size_t part, size_t at) HWY_ATTR {
      const auto before = is_first ? hn::Zero(reals) : hn::Load(reals, scores + at);
      hn::Store(hn::MulAdd(value, residuals[part], before), reals, scores + at);
    });
  }
}

void add_sandwich_terms(const Matrix& rows, std::span<const size_t> starts,
                        std::span<const LaneCounts> counts, LaneFits& fits) {
  const hn::ScalableTag<double> reals;
  const size_t k = rows.columns() - 1;
  Matrix scores(k, kLanes);
  for (size_t unit = 0; unit < counts.size(); ++unit) {
    add_scores(rows[starts[unit]], fits.changes.data(), true, scores.data());
    for (size_t row = starts[unit] + 1; row < starts[unit + 1]; ++row) {
      add_scores(rows[row], fits.changes.data(), false, scores.data());
    }
    LaneValues weights;
    const LaneCounts drawn = counts[unit];
    for (size_t lane = 0; lane < kLanes; ++lane) weights[lane] = drawn[lane];
    for (size_t j = 0; j < k; ++j) {
      const LaneVectors influence =
          dots_of_lanes(fits.slopes.data() + j * k * kLanes, scores.data(), k);
      double* variance = fits.variances.data() + j * kLanes;
      each_lane([&](size_t part, size_t at) HWY_ATTR {
        const auto weighted = hn::Mul(influence[part], hn::Load(reals, &weights[at]));
        const auto before = hn::Load(reals, variance + at);
        hn::Store(hn::MulAdd(weighted, influence[part], before), reals, variance + at);
      });
    }
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(lane_dots);
HWY_EXPORT(multiply_cells);
HWY_EXPORT(add_scaled_lanes);
HWY_EXPORT(scale_rows);
HWY_EXPORT(squared_distances);
HWY_EXPORT(add_sandwich_terms);

LaneValues lane_dots(const Matrix& a, const Matrix& b, size_t rows) {
  LaneValues sums;
  HWY_DYNAMIC_DISPATCH(lane_dots)(a.data(), b.data(), rows, sums.data());
  return sums;
}

void multiply_cells(const Matrix& a, const Matrix& b, Matrix& out) {
  HWY_DYNAMIC_DISPATCH(multiply_cells)(a.data(), b.data(), a.rows() * kLanes, out.data());
}

void add_scaled_lanes(const Matrix& a, const LaneValues& factors, Matrix& out) {
  HWY_DYNAMIC_DISPATCH(add_scaled_lanes)(a.data(), factors.data(), a.rows(), out.data());
}

void scale_rows(const Matrix& a, std::span<const double> factors, double sign, Matrix& out) {
  HWY_DYNAMIC_DISPATCH(scale_rows)(a.data(), factors, sign, out.data());
}

void squared_distances(const Matrix& a, std::span<const double> centres, double scale,
                       Matrix& out) {
  HWY_DYNAMIC_DISPATCH(squared_distances)(a.data(), centres, scale, out.data());
}

void add_sandwich_terms(const Matrix& rows, std::span<const size_t> starts,
                        std::span<const LaneCounts> counts, LaneFits& fits) {
  HWY_DYNAMIC_DISPATCH(add_sandwich_terms)(rows, starts, counts, fits);
}

}  // namespace restrap
#endif
