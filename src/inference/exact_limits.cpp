#include "inference/exact_limits.hpp"

#include <algorithm>
#include <cmath>

#include "base/random/probability.hpp"

namespace restrap {
namespace {

// Wilson (1927).
double wilson_limit(Proportion proportion, double p) {
  const auto [share, n] = proportion;
  if (share == (p < 0.5 ? 0 : 1)) return share;
  const double z = normal_quantile(p);
  return (n * share + z * z / 2 + z * std::sqrt(n * share * (1 - share) + z * z / 4)) / (n + z * z);
}

}  // namespace

Limits order_statistic_limits(ValueOfRank value, double n, double q) {
  return [=, value = std::move(value)](double p) {
    // The chance that the quantile lies below the r-th value, for r from 1.
    const auto chance_below = [&](double r) { return binomial_cdf(r - 1, n, q); };
    double r = 0;
    for (double above = n + 1; above - r > 1;) {
      const double middle = std::floor((r + above) / 2);
      (chance_below(middle) <= p ? r : above) = middle;
    }
    if (r == 0) return Limit{-kInfinity};
    if (r == n) return Limit{p < 0.5 ? value(n - 1) : kInfinity};
    const double low = value(r - 1);
    const double high = value(r);
    // A repeated value may be the quantile itself, which interpolating would step past.
    if (p < 0.5 && r > 1 && value(r - 2) == low) return Limit{low};
    if (p > 0.5 && r + 1 < n && value(r + 1) == high) return Limit{high};
    const double odds =
        r * (1 - q) * (chance_below(r + 1) - p) / ((n - r) * q * (p - chance_below(r)));
    return Limit{low + (high - low) / (1 + odds)};
  };
}

double size_for_finite_limit(double q, double p) {
  return std::ceil(p < 0.5 ? std::log(p) / std::log1p(-q) : std::log1p(-p) / std::log(q));
}

Limits end_point_limits(double end, double neighbour, double ties, bool is_upper, int tails) {
  return [=](double p) {
    const double miss = std::min(1.0, tails * (is_upper ? 1 - p : p));
    const bool is_inner = is_upper ? p < 0.5 : p > 0.5;
    return Limit{is_inner ? end : end + (end - neighbour) * std::expm1(-std::log(miss) / ties)};
  };
}

Limits clopper_pearson_limits(Proportion proportion) {
  const double n = proportion.size;
  const double successes = proportion.share * n;
  return [=](double p) {
    if (p < 0.5) return Limit{successes == 0 ? 0 : beta_quantile(p, successes, n - successes + 1)};
    return Limit{successes == n ? 1 : beta_quantile(p, successes + 1, n - successes)};
  };
}

std::function<PValues(double)> binomial_test(Proportion proportion) {
  return [n = proportion.size,
          successes = std::round(proportion.share * proportion.size)](double null) {
    const double share = std::clamp(null, 0.0, 1.0);
    const double at_least = successes == 0 ? 1 : beta_cdf(share, successes, n - successes + 1);
    return PValues::exact({binomial_cdf(successes, n, share), at_least, kNaN, 1});
  };
}

Limits paired_proportion_limits(double rises, double falls, double pairs) {
  const double n = pairs + 2;
  const double change = (rises - falls) / n;
  const double error = std::sqrt(((rises + falls + 2) / n - change * change) / n);
  return
      [=](double p) { return Limit{std::clamp(change + normal_quantile(p) * error, -1.0, 1.0)}; };
}

Limits newcombe_limits(Proportion reference, Proportion other) {
  return [=](double p) {
    const double margin = std::hypot(wilson_limit(other, p) - other.share,
                                     wilson_limit(reference, 1 - p) - reference.share);
    return Limit{other.share - reference.share + (p < 0.5 ? -margin : margin)};
  };
}

// The ratio r at which Newcombe's limit for other - r * reference is 0.
Limits proportion_ratio_limits(Proportion reference, Proportion other) {
  return [=](double p) {
    const double top = wilson_limit(other, p);
    const double bottom = wilson_limit(reference, 1 - p);
    const double a = bottom * (2 * reference.share - bottom);
    const double b = other.share * reference.share;
    const double c = top * (2 * other.share - top);
    const double root = std::sqrt(std::max(0.0, b * b - a * c));
    return Limit{p < 0.5 ? (c > 0 ? c / (b + root) : 0) : (b + root) / a};
  };
}

double combined_limit(double estimate, std::span<const double> reached, double direction,
                      const Scale& scale) {
  if (reached.empty()) return estimate;
  double distance = 0;
  for (const double value : reached) {
    distance = std::hypot(distance, scale.forward(value) - scale.forward(estimate));
  }
  return std::isnan(distance) ? direction * kInfinity
                              : scale.back(scale.forward(estimate) + direction * distance);
}

}  // namespace restrap
