#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/simd/lanes.hpp"

namespace restrap {

enum class Op : uint8_t {
  add,
  subtract,
  multiply,
  divide,
  power,
  less,
  less_equal,
  equal,
  not_equal,
  /// a - b for a sum of squares a and a part b of it: exactly 0 where only rounding is left.
  excess,
  negate,
  log,
  exp,
  sqrt,
  abs,
  /// A correlation, made exactly -1 or 1 where only rounding says otherwise.
  within_one,
  /// A division in which only 0 / 0 has no value. Any other number over 0 is infinite.
  quotient,
};

/// The share of a sum of squares that rounding alone can leave behind.
inline constexpr double kRoundingShare = 2e-14;

inline double excess(double whole, double part) {
  const double rest = whole - part;
  return rest <= kRoundingShare * whole ? 0 : rest;
}

/// out[i] = a[i] op b[i]. An operation of one argument ignores b. NaN always gives NaN, and so
/// does `divide` by 0.
void apply(Op op, const double* a, const double* b, double* out, size_t count);

inline double apply(Op op, double a, double b) {
  double result = 0;
  apply(op, &a, &b, &result, 1);
  return result;
}

/// An operation on two slots, into a third.
struct LaneStep {
  Op op;
  uint32_t a, b, out;
};

/// Applies each step in turn to so many of the lanes.
void apply_steps(std::span<const LaneStep> steps, std::span<LaneValues> slots, size_t lanes);

/// Multiplies `into` by `keep`, and adds `gain` times `from` to its part from `shift` to the end.
void mix(double keep, std::span<double> into, double gain, std::span<const double> from,
         size_t shift);

/// Adds 1 for a value above `edge` and -1 for one below it.
void add_sides(std::span<const double> values, double edge, std::span<double> sides);

/// Adds to each sum the product of the columns that its factors name, lane by lane.
void add_products(std::span<const LaneValues> columns, std::span<const std::vector<size_t>> factors,
                  std::span<LaneValues> sums);

/// Each lane's sum of the values times its weights.
LaneValues weighted_total(std::span<const double> values, std::span<const LaneValues> weights);

/// Adds the estimated covariance of two sums of n independent terms, from the sum of the terms'
/// products. It is exactly 0 where only rounding is left.
void add_covariance_of_sums(const LaneValues& a, const LaneValues& b, const LaneValues& products,
                            double n, LaneValues& covariance);

}  // namespace restrap
