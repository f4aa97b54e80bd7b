#include "statistic/variable.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "base/support/decimals.hpp"

namespace restrap {
namespace {

// The median of some evenly spread observations, or 0 if that is among the middle half. Unlike the
// mean it ignores an outlier, so resamples without the outlier keep their precision.
double typical_value(const Values& values, const Design& design) {
  const auto wanted = static_cast<size_t>(std::min(design.size(), 255.0));
  std::vector<double> picked;
  for (const Row row : design.evenly_spaced_rows(wanted)) picked.push_back(values[row]);
  std::sort(picked.begin(), picked.end());
  const bool spans_zero = picked[wanted / 4] <= 0 && picked[wanted - 1 - wanted / 4] >= 0;
  return spans_zero ? 0 : picked[wanted / 2];
}

Scaled scale_about(const Values& values, double centre) {
  const auto decimal = decimal_factor(values);
  const double factor = decimal.value_or(1);
  const double power = shrinking_power(largest_distance(values, centre) * factor);
  const double offset = decimal ? nearest_whole(centre * factor) : centre;
  std::vector<double> scaled(values.begin(), values.end());
  if (decimal) {
    for (double& value : scaled) value = nearest_whole(value * factor);
  }
  for (double& value : scaled) value = (value - offset) * power;
  return {std::move(scaled), offset * power, factor * power};
}

}  // namespace

double shrinking_power(double magnitude) {
  return magnitude == 0 ? 1 : std::ldexp(0.5, -std::clamp(std::ilogb(magnitude), -900, 1020));
}

const Scaled& Variable::centred() const {
  return centred_.get([&] { return scale_about(values_, typical_value(values_, design_)); });
}

const Scaled& Variable::scaled() const {
  return scaled_.get([&] { return scale_about(values_, 0); });
}

const Sorted& Variable::sorted() const {
  return sorted_.get([&] {
    Sorted sorted{{values_.begin(), values_.end()}, 1};
    sort_values(sorted.values);
    // Only sizes whose squares could overflow or vanish need a unit.
    const double power = shrinking_power(std::max(-sorted.values.front(), sorted.values.back()));
    if (power > 1e30 || power < 1e-30) {
      for (double& value : sorted.values) value *= power;
      sorted.unit = 1 / power;
    }
    return sorted;
  });
}

const Ranking& Variable::ranking() const {
  return ranking_.get([&] { return ranking_of(values_); });
}

Ranking ranking_of(std::span<const double> values) {
  Ranking ranking{sorting_order(values), std::vector<Row>(values.size()), 0};
  double previous = kNaN;
  for (const Row row : ranking.order) {
    ranking.levels += values[row] != previous ? 1 : 0;
    ranking.level[row] = ranking.levels - 1;
    previous = values[row];
  }
  return ranking;
}

}  // namespace restrap
