#include "inference/jackknife.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "statistic/variable.hpp"

namespace restrap {
namespace {

// Gives undefined changes no weight, and returns how many units had one.
double set_aside_undefined(LeftOut& stratum) {
  if (all_finite(stratum.changes)) return 0;
  stratum.copies.resize(stratum.changes.size(), 1);
  double undefined = 0;
  for (size_t i = 0; i < stratum.changes.size(); ++i) {
    if (std::isfinite(stratum.changes[i])) continue;
    undefined += stratum.copies[i];
    stratum.copies[i] = stratum.changes[i] = 0;
  }
  return undefined;
}

}  // namespace

Jackknife jackknife_of(LeaveOneOut left_out) {
  std::vector<LeftOut> strata = std::move(left_out.strata);
  const double rounding = left_out.rounding;
  Jackknife result{};
  double largest = 0;
  for (LeftOut& stratum : strata) {
    result.undefined += set_aside_undefined(stratum);
    largest = std::max(largest, largest_distance(stratum.changes, 0));
  }
  if (largest <= rounding) return result;

  const double scale = shrinking_power(largest);
  double variance = 0;
  double squares = 0;
  double cubes = 0;
  for (const auto& [changes, copies] : strata) {
    const double n = copies.empty() ? static_cast<double>(changes.size()) : total(copies);
    if (n < 2) continue;
    const double mean = power_sums(changes, copies, 0, scale)[0] / n / scale;
    const auto sums = power_sums(changes, copies, mean, scale);
    const double shrink = (n - 1) / n;
    variance += shrink * sums[1];
    squares += square(shrink) * sums[1];
    cubes -= shrink * square(shrink) * sums[2];
    // A mean change that is within rounding would be multiplied by n into a false bias.
    if (std::abs(mean) > 4 * rounding + n * kEpsilon * largest) result.bias += (n - 1) * mean;
  }
  result.error = std::sqrt(variance) / scale;
  const bool varies = squares > 1e-24 * square(largest * scale);
  result.acceleration = varies ? cubes / (6 * squares * std::sqrt(squares)) : 0;
  return result;
}

}  // namespace restrap
