#include "base/simd/reductions.hpp"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/reductions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::ScalableTag<double>;

// Value i goes to running result i mod kStride, however many vectors those take.
constexpr size_t kStride = 16;
constexpr size_t kWidth = HWY_MAX_BYTES / sizeof(double);
using Running = std::array<hn::Vec<Reals>, kStride / kWidth>;

HWY_INLINE Running zeros() {
  Running running;
  for (auto& vector : running) vector = hn::Zero(Reals());
  return running;
}

HWY_INLINE std::array<double, kStride> lanes_of(const Running& running) {
  std::array<double, kStride> lanes;
  for (size_t j = 0; j < running.size(); ++j) hn::StoreU(running[j], Reals(), &lanes[j * kWidth]);
  return lanes;
}

HWY_INLINE double sum_of(const Running& running) {
  auto lanes = lanes_of(running);
  for (size_t half = kStride / 2; half > 0; half /= 2) {
    for (size_t i = 0; i < half; ++i) lanes[i] += lanes[i + half];
  }
  return lanes[0];
}

// Calls step(j, a, b) on each pair of vectors. The last of `a` is padded with `padding`.
template <class Step>
HWY_INLINE void each_vector(std::span<const double> a, const double* b, double padding, Step step) {
  const auto stride = [&](const double* from_a, const double* from_b) HWY_ATTR {
    for (size_t j = 0; j < kStride / kWidth; ++j) {
      step(j, hn::LoadU(Reals(), from_a + j * kWidth), hn::LoadU(Reals(), from_b + j * kWidth));
    }
  };
  const size_t whole = a.size() / kStride * kStride;
  for (size_t at = 0; at < whole; at += kStride) stride(&a[at], b + at);
  std::array<double, kStride> last_a;
  std::array<double, kStride> last_b;
  for (size_t i = 0; i < kStride; ++i) {
    const bool inside = whole + i < a.size();
    last_a[i] = inside ? a[whole + i] : padding;
    last_b[i] = inside ? b[whole + i] : 0;
  }
  stride(last_a.data(), last_b.data());
}

bool all_finite(std::span<const double> values) {
  Running poison = zeros();  // x - x is 0 unless x is infinite or NaN
  each_vector(values, values.data(), 0, [&](size_t j, auto value, auto) HWY_ATTR {
    poison[j] = hn::Add(poison[j], hn::Sub(value, value));
  });
  return sum_of(poison) == 0;
}

double largest_distance(std::span<const double> values, double centre) {
  Running largest = zeros();
  each_vector(values, values.data(), centre, [&](size_t j, auto value, auto) HWY_ATTR {
    largest[j] = hn::Max(largest[j], hn::Abs(hn::Sub(value, hn::Set(Reals(), centre))));
  });
  const auto lanes = lanes_of(largest);
  return *std::max_element(lanes.begin(), lanes.end());
}

double total(std::span<const double> values) {
  Running sums = zeros();
  each_vector(values, values.data(), 0,
              [&](size_t j, auto value, auto) HWY_ATTR { sums[j] = hn::Add(sums[j], value); });
  return sum_of(sums);
}

double dot(std::span<const double> a, std::span<const double> b) {
  Running sums = zeros();
  each_vector(a, b.data(), 0,
              [&](size_t j, auto x, auto y) HWY_ATTR { sums[j] = hn::MulAdd(x, y, sums[j]); });
  return sum_of(sums);
}

std::array<double, 2> product_sums(std::span<const double> a, std::span<const double> b) {
  Running sums = zeros();
  Running squares = zeros();
  each_vector(a, b.data(), 0, [&](size_t j, auto x, auto y) HWY_ATTR {
    const auto product = hn::Mul(x, y);
    sums[j] = hn::Add(sums[j], product);
    squares[j] = hn::MulAdd(product, product, squares[j]);
  });
  return {sum_of(sums), sum_of(squares)};
}

std::array<double, 4> power_sums(std::span<const double> values, std::span<const double> weights,
                                 double centre, double scale) {
  const Reals reals;
  std::array<Running, 4> sums = {zeros(), zeros(), zeros(), zeros()};
  const bool weighted = !weights.empty();
  each_vector(values, weighted ? weights.data() : values.data(), centre,
              [&](size_t j, auto value, auto weight) HWY_ATTR {
                const auto x =
                    hn::Mul(hn::Sub(value, hn::Set(reals, centre)), hn::Set(reals, scale));
                auto term = weighted ? hn::Mul(weight, x) : x;
                for (Running& sum : sums) {
                  sum[j] = hn::Add(sum[j], term);
                  term = hn::Mul(term, x);
                }
              });
  return {sum_of(sums[0]), sum_of(sums[1]), sum_of(sums[2]), sum_of(sums[3])};
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(all_finite);
HWY_EXPORT(largest_distance);
HWY_EXPORT(total);
HWY_EXPORT(dot);
HWY_EXPORT(product_sums);
HWY_EXPORT(power_sums);

bool all_finite(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(all_finite)(values); }

double largest_distance(std::span<const double> values, double centre) {
  return HWY_DYNAMIC_DISPATCH(largest_distance)(values, centre);
}

double total(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(total)(values); }

double dot(std::span<const double> a, std::span<const double> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b);
}

std::array<double, 2> product_sums(std::span<const double> a, std::span<const double> b) {
  return HWY_DYNAMIC_DISPATCH(product_sums)(a, b);
}

std::array<double, 4> power_sums(std::span<const double> values, std::span<const double> weights,
                                 double centre, double scale) {
  return HWY_DYNAMIC_DISPATCH(power_sums)(values, weights, centre, scale);
}

}  // namespace restrap
#endif
