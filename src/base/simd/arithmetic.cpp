#include "base/simd/arithmetic.hpp"

#include <cmath>

#include "restrap/internal/values.hpp"

// Plain loops, which the compiler vectorises once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

HWY_INLINE double if_ordered(double a, double b, double value) {
  return std::isunordered(a, b) ? kNaN : value;
}

template <class Count>
void apply_to(Op op, const double* HWY_RESTRICT left, const double* HWY_RESTRICT right,
              double* HWY_RESTRICT out, Count count) {
  const auto each = [&](auto rule) HWY_ATTR {
    for (size_t i = 0; i < count; ++i) out[i] = rule(left[i], right[i]);
  };
  const auto compare = [&](auto holds) HWY_ATTR {
    each([&](double a, double b) HWY_ATTR { return if_ordered(a, b, holds(a, b) ? 1 : 0); });
  };
  switch (op) {
    case Op::add:
      return each(std::plus());
    case Op::subtract:
      return each(std::minus());
    case Op::multiply:
      return each(std::multiplies());
    case Op::divide:
      return each([](double a, double b) HWY_ATTR { return a / (b == 0 ? kNaN : b); });
    case Op::quotient:  // adding 0 turns -0 into 0
      return each([](double a, double b) HWY_ATTR { return a / (b + 0.0); });
    case Op::power:
      return each([](double a, double b) HWY_ATTR { return if_ordered(a, b, std::pow(a, b)); });
    case Op::less:
      return compare(std::less());
    case Op::less_equal:
      return compare(std::less_equal());
    case Op::equal:
      return compare(std::equal_to());
    case Op::not_equal:
      return compare(std::not_equal_to());
    case Op::excess:
      return each([](double a, double b) HWY_ATTR { return excess(a, b); });
    case Op::negate:
      return each([](double a, double) HWY_ATTR { return -a; });
    case Op::log:
      return each([](double a, double) HWY_ATTR { return std::log(a); });
    case Op::exp:
      return each([](double a, double) HWY_ATTR { return std::exp(a); });
    case Op::sqrt:
      return each([](double a, double) HWY_ATTR { return std::sqrt(a); });
    case Op::abs:
      return each([](double a, double) HWY_ATTR { return std::abs(a); });
    case Op::within_one:
      return each([](double a, double) HWY_ATTR {
        return std::abs(a) > 1 - kRoundingShare ? std::copysign(1.0, a) : a;
      });
  }
}

void apply_each(Op op, const double* left, const double* right, double* out, size_t count) {
  apply_to(op, left, right, out, count);
}

// A count that the compiler knows leaves no loop to set up or to finish.
void apply_steps(std::span<const LaneStep> steps, std::span<LaneValues> slots, size_t lanes) {
  for (const auto& [op, a, b, out] : steps) {
    if (lanes == kLanes) {
      apply_to(op, slots[a].data(), slots[b].data(), slots[out].data(),
               std::integral_constant<size_t, kLanes>());
    } else {
      apply_to(op, slots[a].data(), slots[b].data(), slots[out].data(), lanes);
    }
  }
}

void mix(double keep, std::span<double> into, double gain, std::span<const double> from,
         size_t shift) {
  for (double& value : into.first(shift)) value *= keep;
  double* HWY_RESTRICT out = into.data() + shift;
  for (size_t i = 0; i < from.size(); ++i) out[i] = keep * out[i] + gain * from[i];
}

void add_sides(std::span<const double> values, double edge, double* HWY_RESTRICT sides) {
  for (size_t i = 0; i < values.size(); ++i) {
    sides[i] += (values[i] > edge ? 1.0 : 0.0) - (values[i] < edge ? 1.0 : 0.0);
  }
}

void add_products(std::span<const LaneValues> columns, std::span<const std::vector<size_t>> factors,
                  std::span<LaneValues> sums) {
  for (size_t k = 0; k < sums.size(); ++k) {
    LaneValues product;
    for (double& value : product) value = 1;
    for (const size_t factor : factors[k]) {
      for (size_t lane = 0; lane < kLanes; ++lane) product[lane] *= columns[factor][lane];
    }
    for (size_t lane = 0; lane < kLanes; ++lane) sums[k][lane] += product[lane];
  }
}

void add_weighted(std::span<const double> values, std::span<const LaneValues> weights,
                  double* HWY_RESTRICT sums) {
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += values[i] * weights[i][lane];
  }
}

void add_covariance_of_sums(const LaneValues& a, const LaneValues& b, const LaneValues& products,
                            double n, double* HWY_RESTRICT covariance) {
  const double inverse = 1 / n;
  const double correction = n / (n - 1);
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const double rest = products[lane] - a[lane] * b[lane] * inverse;
    const bool is_rounding = std::abs(rest) <= kRoundingShare * std::abs(products[lane]);
    covariance[lane] += (is_rounding ? 0 : rest) * correction;
  }
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(apply_each);
HWY_EXPORT(apply_steps);
HWY_EXPORT(mix);
HWY_EXPORT(add_sides);
HWY_EXPORT(add_products);
HWY_EXPORT(add_weighted);
HWY_EXPORT(add_covariance_of_sums);

void apply(Op op, const double* a, const double* b, double* out, size_t count) {
  HWY_DYNAMIC_DISPATCH(apply_each)(op, a, b, out, count);
}

void apply_steps(std::span<const LaneStep> steps, std::span<LaneValues> slots, size_t lanes) {
  HWY_DYNAMIC_DISPATCH(apply_steps)(steps, slots, lanes);
}

void add_covariance_of_sums(const LaneValues& a, const LaneValues& b, const LaneValues& products,
                            double n, LaneValues& covariance) {
  HWY_DYNAMIC_DISPATCH(add_covariance_of_sums)(a, b, products, n, covariance.data());
}

void add_products(std::span<const LaneValues> columns, std::span<const std::vector<size_t>> factors,
                  std::span<LaneValues> sums) {
  HWY_DYNAMIC_DISPATCH(add_products)(columns, factors, sums);
}

LaneValues weighted_total(std::span<const double> values, std::span<const LaneValues> weights) {
  LaneValues sums{};
  HWY_DYNAMIC_DISPATCH(add_weighted)(values, weights, sums.data());
  return sums;
}

void add_sides(std::span<const double> values, double edge, std::span<double> sides) {
  HWY_DYNAMIC_DISPATCH(add_sides)(values, edge, sides.data());
}

void mix(double keep, std::span<double> into, double gain, std::span<const double> from,
         size_t shift) {
  HWY_DYNAMIC_DISPATCH(mix)(keep, into, gain, from, shift);
}

}  // namespace restrap
#endif
