#include "inference/distribution.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "statistic/leaves/ranks.hpp"

namespace restrap {

Distribution::Distribution(std::vector<double> replicates) : sorted_(std::move(replicates)) {
  if (!all_finite(sorted_))
    undefined_ = std::erase_if(sorted_, [](double x) { return std::isnan(x); });
  sort_values(sorted_);
}

std::span<const double> Distribution::finite() const {
  return {std::ranges::upper_bound(sorted_, -kInfinity),
          std::ranges::lower_bound(sorted_, kInfinity)};
}

double Distribution::quantile(double p) const {
  if (sorted_.empty() || std::isnan(p)) return kNaN;
  const QuantilePosition position(std::clamp(p, 0.0, 1.0), static_cast<double>(size()));
  const auto rank = static_cast<size_t>(position.rank);
  if (std::isinf(sorted_[rank]) || rank + 1 == size()) return sorted_[rank];
  return position.between(sorted_[rank], sorted_[rank + 1]);
}

double Distribution::share_below(double point, double tolerance) const {
  const auto below = std::ranges::lower_bound(sorted_, point - tolerance) - sorted_.begin();
  const auto at_most = std::ranges::upper_bound(sorted_, point + tolerance) - sorted_.begin();
  return static_cast<double>(below + at_most) / static_cast<double>(2 * size());
}

double Distribution::share_variance(double p) const {
  return p * (1 - p) / static_cast<double>(size());
}

// The slope of the quantile function, over two standard errors each way, times the share's error.
double Distribution::quantile_error(double p, double share_variance) const {
  const double reach = 2 * std::max(std::sqrt(share_variance), 1 / static_cast<double>(size()));
  const double low = std::max(0.0, p - reach);
  const double high = std::min(1.0, p + reach);
  return (quantile(high) - quantile(low)) / (high - low) * reach / 2;
}

Moments moments_of(std::span<const double> values) {
  if (values.empty()) return {};
  const auto n = static_cast<double>(values.size());
  const double middle = values[values.size() / 2];
  const double scale = shrinking_power(largest_distance(values, middle));
  const double mean = middle + power_sums(values, {}, middle, scale)[0] / n / scale;
  const auto sums = power_sums(values, {}, mean, scale);
  return {mean, std::sqrt(sums[1] / (n - 1)) / scale, n * sums[3] / square(sums[1])};
}

double tie_tolerance(double estimate, double spread) {
  return 2 * kEpsilon * std::abs(estimate) + (std::isfinite(spread) ? 1e-10 * spread : 0);
}

}  // namespace restrap
