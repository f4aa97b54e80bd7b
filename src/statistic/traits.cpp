#include "statistic/traits.hpp"

#include <algorithm>
#include <cmath>

namespace restrap {
namespace {

bool is_fixed(ValueRange bounds) { return bounds.lowest == bounds.highest; }

ValueRange spanning(std::initializer_list<double> ends) { return {std::min(ends), std::max(ends)}; }

ValueRange product(ValueRange a, ValueRange b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  return spanning({times(a.lowest, b.lowest), times(a.lowest, b.highest),
                   times(a.highest, b.lowest), times(a.highest, b.highest)});
}

ValueRange reciprocal(ValueRange a) {
  if (a.lowest >= 0) return {1 / std::abs(a.highest), 1 / std::abs(a.lowest)};
  if (a.highest <= 0) return {-1 / std::abs(a.highest), 1 / a.lowest};
  return {};
}

ValueRange size_of(ValueRange a) {
  return {std::max({0.0, a.lowest, -a.highest}), std::max(a.highest, -a.lowest)};
}

ValueRange power(ValueRange a, double exponent) {
  const double parity = std::fmod(std::abs(exponent), 2);
  if (parity == 1 && a.lowest < 0 && !is_fixed(a)) return {};
  if (parity == 0) a = size_of(a);
  if (parity != 1) a = {std::max(0.0, a.lowest), std::max(0.0, a.highest)};
  return spanning({std::pow(a.lowest, exponent), std::pow(a.highest, exponent)});
}

// A response that is 0 in each argument is 0 in any function of them.
double if_none(double a, double b) { return a == 0 && b == 0 ? 0 : kNaN; }

void add_responses(Op op, const Traits& a, const Traits& b, Traits& out) {
  const bool is_root = op == Op::sqrt;
  if (op == Op::add || op == Op::subtract) {
    out.shift = apply(op, a.shift, b.shift);
    if (a.degree == b.degree) out.degree = a.degree;
    if (!std::isnan(a.growth + b.growth)) out.growth = std::max(a.growth, b.growth);
  } else if (op == Op::multiply || op == Op::divide) {
    const double sign = op == Op::multiply ? 1 : -1;
    if (is_fixed(b.range)) out.shift = apply(op, a.shift, b.range.lowest);
    if (is_fixed(a.range) && op == Op::multiply) out.shift = a.range.lowest * b.shift;
    out.degree = a.degree + sign * b.degree;
    out.growth = a.growth + sign * b.growth;
  } else if (op == Op::negate || op == Op::abs) {
    if (op == Op::negate) out.shift = -a.shift;
    out.degree = a.degree;
    out.growth = a.growth;
  } else if (is_root || (op == Op::power && is_fixed(b.range))) {
    const double exponent = is_root ? 0.5 : b.range.lowest;
    out.degree = a.degree * exponent;
    out.growth = a.growth * exponent;
    if (exponent == 0.5) out.scale = Traits::Scale::squared;
  }
}

// A factor that the data's values do not move, such as 1 - 1/count, only changes the units.
bool is_unit(const Traits& factor) {
  return factor.shift == 0 && factor.degree == 0 && factor.columns == 0 && factor.range.lowest >= 0;
}

}  // namespace

ValueRange combine(Op op, ValueRange a, ValueRange b) {
  switch (op) {
    case Op::add:
      return {a.lowest + b.lowest, a.highest + b.highest};
    case Op::subtract:
      return {a.lowest - b.highest, a.highest - b.lowest};
    case Op::negate:
      return {-a.highest, -a.lowest};
    case Op::multiply:
      return product(a, b);
    case Op::divide:
      return product(a, reciprocal(b));
    case Op::power:
      return is_fixed(b) ? power(a, b.lowest) : ValueRange{a.lowest >= 0 ? 0 : -kInfinity};
    case Op::sqrt:
      return power(a, 0.5);
    case Op::log:
      return {std::log(std::max(0.0, a.lowest)), std::log(std::max(0.0, a.highest))};
    case Op::exp:
      return {std::exp(a.lowest), std::exp(a.highest)};
    case Op::abs:
      return size_of(a);
    default:
      return op >= Op::less && op <= Op::not_equal ? ValueRange{0, 1} : ValueRange{};
  }
}

Traits Traits::of_constant(double value) {
  return {.shift = 0,
          .degree = 0,
          .range = {value, value},
          .null = value,
          .ranks_scores = true,
          .columns = 0};
}

double Traits::natural_null() const {
  return std::isnan(null) || (range.lowest < 0 && range.highest > 0) ? 0 : null;
}

Traits combine(Op op, const Traits& a, const Traits& b) {
  Traits out{.shift = if_none(a.shift, b.shift),
             .degree = if_none(a.degree, b.degree),
             .growth = if_none(a.growth, b.growth),
             .range = combine(op, a.range, b.range),
             .range_if_positive = combine(op, a.range_if_positive, b.range_if_positive),
             .scale = op == Op::exp ? Traits::Scale::log : Traits::Scale::plain,
             .smoothness = std::max(a.smoothness, b.smoothness),
             .null = apply(op, a.null, b.null),
             .needs_order = a.needs_order || b.needs_order,
             .ranks_scores = a.ranks_scores && b.ranks_scores,
             .columns = std::max(a.columns, b.columns)};
  add_responses(op, a, b, out);
  if (op == Op::multiply || op == Op::divide) {
    if (is_unit(b) && a.scale != Traits::Scale::fisher) out.scale = a.scale;
    if (is_unit(a) && b.scale != Traits::Scale::fisher && op == Op::multiply) out.scale = b.scale;
  }
  return out;
}

}  // namespace restrap
