#include "method/permutation/scores.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "base/support/decimals.hpp"
#include "statistic/variable.hpp"

namespace restrap {

Scores shifted_scores(std::span<const double> values, std::span<const double> shifts) {
  const double largest = std::max(largest_distance(values, 0), largest_distance(shifts, 0));
  const auto own = decimal_factor(values);
  const auto other = own ? decimal_factor(shifts) : std::nullopt;
  const bool is_decimal = own && other && largest * std::max(*own, *other) <= kLargestTypedInteger;
  const double factor = is_decimal ? std::max(*own, *other) : shrinking_power(largest);
  Scores scores{std::vector<double>(values.size()), factor, is_decimal ? 0 : kEpsilon};
  for (size_t i = 0; i < values.size(); ++i) {
    scores.values[i] = is_decimal
                           ? nearest_whole(values[i] * factor) - nearest_whole(shifts[i] * factor)
                           : values[i] * factor - shifts[i] * factor;
  }
  return scores;
}

Scores typed_scores(std::span<const double> values) {
  return shifted_scores(values, std::vector<double>(values.size()));
}

void move_near_zero(Scores& scores) {
  constexpr size_t kEnough = 1000;
  std::vector<double> some;
  for (size_t i = 0; i < scores.values.size(); i += 1 + scores.values.size() / kEnough)
    some.push_back(scores.values[i]);
  sort_values(some);
  for (double& value : scores.values) value -= some[some.size() / 2];
}

std::vector<double> doubled_ranks(std::span<const double> values, double rounding) {
  const std::vector<Row> order = sorting_order(values);
  std::vector<double> ranks(values.size());
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && values[order[end]] <= values[order[first]] + 2 * rounding) ++end;
    for (size_t i = first; i < end; ++i) ranks[order[i]] = static_cast<double>(first + end + 1);
  }
  return ranks;
}

std::vector<double> doubled_signed_ranks(const Scores& scores) {
  std::vector<double> signs = scores.values;
  std::vector<double> sizes;
  for (double& value : signs) {
    if (std::abs(value) <= 2 * scores.rounding) value = 0;
    if (value != 0) sizes.push_back(std::abs(value));
  }
  const std::vector<double> ranks = doubled_ranks(sizes, 2 * scores.rounding);
  size_t next = 0;
  for (double& value : signs) {
    if (value != 0) value = std::copysign(ranks[next++], value);
  }
  return signs;
}

void centre_within(std::span<const Range> ranges, std::span<double> values) {
  for (const Range range : ranges) {
    double first = kNaN;
    double sum = 0;
    double count = 0;
    for (double& value : range.of(values)) {
      if (std::isnan(value)) continue;
      if (count == 0) first = value;
      sum += value -= first;
      count += 1;
    }
    for (double& value : range.of(values)) value -= sum / count;
  }
}

}  // namespace restrap
