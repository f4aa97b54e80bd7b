#include "base/simd/tails.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/tails.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The compiler turns these loops into each target's vectors.
HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

std::array<double, 4> count_beyond(std::span<const double> values, double at_most, double at_least,
                                   double lower, double upper) {
  std::array<int64_t, 4> counts{};
  for (const double value : values) {
    counts[0] += value <= at_most ? 1 : 0;
    counts[1] += value >= at_least ? 1 : 0;
    counts[2] += (value <= lower ? 1 : 0) | (value >= upper ? 1 : 0);
    counts[3] += value <= kInfinity ? 1 : 0;
  }
  return {static_cast<double>(counts[0]), static_cast<double>(counts[1]),
          static_cast<double>(counts[2]), static_cast<double>(counts[3])};
}

void studentize_at(const Matrix& terms, double d, double scale, double* HWY_RESTRICT out) {
  const std::array rows = {terms[0], terms[1], terms[2], terms[3], terms[4]};
  for (size_t i = 0; i < rows[0].size(); ++i) {
    const double variance = rows[2][i] + d * (2 * rows[3][i] + d * rows[4][i]);
    out[i] = (rows[0][i] + d * rows[1][i]) / std::sqrt(scale * (variance > 0 ? variance : 0));
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(count_beyond);
HWY_EXPORT(studentize_at);

std::array<double, 4> count_beyond(std::span<const double> values, double at_most, double at_least,
                                   double lower, double upper) {
  return HWY_DYNAMIC_DISPATCH(count_beyond)(values, at_most, at_least, lower, upper);
}

void studentize_at(const Matrix& terms, double d, double scale, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(studentize_at)(terms, d, scale, out.data());
}

}  // namespace restrap
#endif
