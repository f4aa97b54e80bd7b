#include "inference/limits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/random/probability.hpp"

namespace restrap {
namespace {

Limit quantile_limit(const Distribution& replicates, double p, double share_variance) {
  return {replicates.quantile(p), replicates.quantile_error(p, share_variance),
          std::min(p, 1 - p) * static_cast<double>(replicates.size())};
}

Limit quantile_limit(const Distribution& replicates, double p) {
  return quantile_limit(replicates, p, replicates.share_variance(p));
}

// Squares are taken of sizes near 1, where they can neither overflow nor vanish.
double unit_on(const Scale& scale, double estimate) {
  return &scale == &kSquaredScale && estimate > 0 ? estimate : 1;
}

}  // namespace

const Scale kPlainScale = {[](double x) { return x; }, [](double) { return 1.0; },
                           [](double x) { return x; }};
const Scale kSquaredScale = {square, [](double x) { return 2 * x; },
                             [](double x) { return std::sqrt(std::max(0.0, x)); }};
// std::atanh takes four times as long.
const Scale kFisherScale = {[](double r) { return std::log((1 + r) / (1 - r)) / 2; },
                            [](double r) { return 1 / ((1 - r) * (1 + r)); },
                            [](double z) { return std::tanh(z); }};
const Scale kLogScale = {[](double x) { return std::log(x); }, [](double x) { return 1 / x; },
                         [](double x) { return std::exp(x); }};

Limits open_limits() {
  return [](double p) { return Limit{p < 0.5 ? -kInfinity : kInfinity, kNaN}; };
}

Limits percentile_limits(SharedDistribution replicates) {
  return [replicates = std::move(replicates)](double p) { return quantile_limit(*replicates, p); };
}

Limits basic_limits(SharedDistribution replicates, double estimate) {
  return [replicates = std::move(replicates), estimate](double p) {
    Limit limit = quantile_limit(*replicates, 1 - p);
    limit.value = estimate - (limit.value - estimate);
    return limit;
  };
}

Limits normal_limits(const Moments& replicates, size_t count, double estimate) {
  const double relative_error =
      replicates.deviation > 0
          ? std::sqrt(std::max(0.0, replicates.kurtosis - 1) / static_cast<double>(4 * count))
          : 0;
  return [=](double p) {
    const double margin = normal_quantile(p) * replicates.deviation;
    return Limit{estimate + margin, std::abs(margin) * relative_error};
  };
}

Limits t_limits(double estimate, double error, double df) {
  return
      [=](double p) { return Limit{estimate + (error > 0 ? student_quantile(p, df) * error : 0)}; };
}

// Efron (1987). The end's Monte Carlo error includes that of the bias term, which comes from the
// same replicates.
Limits bca_limits(SharedDistribution replicates, double share_below_estimate, double acceleration) {
  const auto count = static_cast<double>(replicates->size());
  const double below = std::min(std::max(share_below_estimate, 0.5 / count), 1 - 0.5 / count);
  const double bias = normal_quantile(below);
  return [=, replicates = std::move(replicates)](double p) {
    const double z = bias + normal_quantile(p);
    const double stretch = 1 - acceleration * z;
    if (stretch <= 0) return quantile_limit(*replicates, z < 0 ? 0 : 1);
    const double adjusted = bias + z / stretch;
    const double level = normal_cdf(adjusted);
    const double gain = normal_density(adjusted) * (1 + 1 / square(stretch)) / normal_density(bias);
    const double variance = replicates->share_variance(level) +
                            square(gain) * replicates->share_variance(below) -
                            2 * gain * (std::min(level, below) - level * below) / count;
    return quantile_limit(*replicates, level, std::max(0.0, variance));
  };
}

// Davison and Hinkley (1997), section 5.6.
Limits calibrated_limits(SharedDistribution replicates, SharedDistribution shares) {
  return [replicates = std::move(replicates), shares = std::move(shares)](double p) {
    const Limit level = quantile_limit(*shares, p);
    return quantile_limit(*replicates, level.value,
                          replicates->share_variance(level.value) + square(level.error));
  };
}

Limits expanded_limits(Limits limits, double df, size_t strata) {
  return [=, limits = std::move(limits)](double p) {
    const double level =
        normal_cdf(std::sqrt(1 + static_cast<double>(strata) / df) * student_quantile(p, df));
    return limits(std::clamp(level, 1e-12, 1 - 1e-12));
  };
}

Limits union_limits(Limits a, Limits b) {
  return [a = std::move(a), b = std::move(b)](double p) {
    const Limit first = a(p);
    const Limit second = b(p);
    return (p < 0.5 ? second.value < first.value : second.value > first.value) ? second : first;
  };
}

Limits rescaled_limits(Limits limits, double scale, double offset) {
  return [=, limits = std::move(limits)](double p) {
    const Limit limit = limits(scale < 0 ? 1 - p : p);
    return Limit{scale * limit.value + offset, std::abs(scale) * limit.error, limit.support};
  };
}

Limits bounded_limits(Limits limits, double lowest, double highest) {
  return [=, limits = std::move(limits)](double p) {
    const Limit limit = limits(p);
    if (limit.value < lowest) return Limit{lowest};
    return limit.value > highest ? Limit{highest} : limit;
  };
}

Limits holding_limits(Limits limits, double estimate) {
  return [=, limits = std::move(limits)](double p) {
    const double direction = p < 0.5 ? -1 : 1;
    const Limit limit = limits(p);
    if (std::isnan(limit.value)) return Limit{direction * kInfinity, kNaN, limit.support};
    return direction * limit.value < direction * estimate ? Limit{estimate, 0, limit.support}
                                                          : limit;
  };
}

Limits product_limits(Limits limits, double estimate, double factor, double relative_error,
                      double df) {
  return [=, limits = std::move(limits)](double p) {
    Limit limit = limits(p);
    if (const double ratio = limit.value / estimate; ratio > 0 && std::isfinite(ratio)) {
      const bool is_outer = (p > 0.5) == (estimate > 0);
      const double margin = std::hypot(std::log(ratio), student_quantile(p, df) * relative_error);
      limit.value = estimate * std::exp(is_outer ? margin : -margin);
    }
    return Limit{factor * limit.value, factor * limit.error, limit.support};
  };
}

Limits difference_limits(Limits of_ratio, std::array<double, 2> values,
                         std::array<double, 2> errors) {
  return [=, of_ratio = std::move(of_ratio)](double p) {
    const double a = values[0];
    const double b = values[1];
    const Limit ratio = of_ratio(p);
    const double margin = std::log(ratio.value * a / b);
    if (!std::isfinite(margin)) return Limit{margin, kNaN, ratio.support};
    const double reach = margin / std::max(std::hypot(errors[0] / a, errors[1] / b), kEpsilon);
    const auto at = [&](double angle) {
      return b * std::exp(reach * errors[1] / b * std::cos(angle)) -
             a * std::exp(-reach * errors[0] / a * std::sin(angle));
    };
    double low = 0;
    double high = std::numbers::pi / 2;
    for (int step = 0; step < 32; ++step) {
      const double middle = (low + high) / 2;
      (margin * (at(middle + 1e-6) - at(middle - 1e-6)) > 0 ? low : high) = middle;
    }
    const double gain = margin == 0 ? 0 : std::abs((at(low) - (b - a)) / margin);
    return Limit{at(low), gain * ratio.error / ratio.value, ratio.support};
  };
}

Limits pivot_limits(std::vector<double> pivots, double estimate, double error, const Scale& scale,
                    Sides sides) {
  const double unit = unit_on(scale, estimate);
  const double middle = scale.forward(estimate / unit);
  const double spread = error / unit * scale.slope(estimate / unit);
  const bool is_symmetric = sides == Sides::symmetric;
  for (double& pivot : std::span(pivots).first(is_symmetric ? pivots.size() : 0))
    pivot = std::abs(pivot);
  return [=, &scale, pivots = std::make_shared<const Distribution>(std::move(pivots))](double p) {
    Limit t = quantile_limit(*pivots, is_symmetric ? std::abs(2 * p - 1) : 1 - p);
    if (is_symmetric) t.value = std::copysign(t.value, 0.5 - p);
    if (t.value == 0) return Limit{estimate, 0, t.support};
    if (std::isinf(t.value)) return Limit{unit * scale.back(-t.value), kNaN, t.support};
    const auto at = [&](double pivot) { return unit * scale.back(middle - pivot * spread); };
    return Limit{at(t.value), (at(t.value - t.error) - at(t.value + t.error)) / 2, t.support};
  };
}

Limits studentized_limits(std::span<const double> values, std::span<const double> errors,
                          double estimate, double error, double tolerance, const Scale& scale,
                          Sides sides, std::optional<double> centre) {
  const double unit = unit_on(scale, estimate);
  const double population = centre.value_or(estimate);
  const double origin = scale.forward(population / unit);
  std::vector<double> pivots(values.size());
  const auto fill_pivots = [&](const auto& forward, const auto& slope) {
    for (size_t i = 0; i < values.size(); ++i) {
      const double distance = forward(values[i]) - origin;
      const bool is_infinite = errors[i] == 0 || std::abs(distance) == kInfinity;
      const double own_error = errors[i] * slope(values[i]);
      const double pivot = distance / (is_infinite ? 0 : own_error);
      pivots[i] = std::abs(values[i] - population) <= tolerance ? 0 : pivot;
    }
  };
  if (&scale == &kPlainScale) {  // with no calls in it, the loop is vectorised
    fill_pivots(std::identity(), [](double) { return 1.0; });
  } else {
    fill_pivots([&](double x) { return scale.forward(x / unit); },
                [&](double x) { return scale.slope(x / unit) / unit; });
  }
  return pivot_limits(std::move(pivots), estimate, error, scale, sides);
}

}  // namespace restrap
