#include "procedure/bootstrap_test.hpp"

#include <cmath>
#include <utility>

#include "procedure/scores.hpp"
#include "random/probability.hpp"

namespace restrap {
namespace {

// The number with the fewest digits from a to b, since an exact end is usually a short decimal.
double simplest_between(double a, double b) {
  const double middle = (a + b) / 2;
  const double reach = std::abs(b - a);
  if (std::abs(middle) <= reach) return 0;
  for (int digits = 0; digits < 15; ++digits) {
    const int place = static_cast<int>(std::floor(std::log10(std::abs(middle)))) - digits;
    const double power = std::pow(10.0, std::abs(place));
    const double rounded =
        place < 0 ? std::round(middle * power) / power : std::round(middle / power) * power;
    if (std::abs(rounded - middle) <= reach) return rounded;
  }
  return middle;
}

}  // namespace

TestOutcome bootstrap_test(Bootstrap& bootstrap, double null, bool studentized) {
  const Replicates& replicates =
      studentized ? bootstrap.replicates_with_errors() : bootstrap.replicates();
  const double share = bootstrap.subsampled_share();
  const double to_full_size = share == 0 ? 1 : std::sqrt((studentized ? 1 : share) / (1 - share));
  const double rounding = bootstrap.tolerance() + 2 * kEpsilon * std::abs(null);
  const double error = studentized ? bootstrap.analytic_error() : 1;
  TestOutcome outcome{"bootstrap", studentized ? "t statistic" : "difference",
                      studentize(bootstrap.estimate() - null, error, rounding)};
  const double centre = bootstrap.centre();
  for (size_t i = 0; i < replicates.values.size(); ++i) {
    outcome.null_sample.push_back(to_full_size * studentize(replicates.values[i] - centre,
                                                            studentized ? replicates.errors[i] : 1,
                                                            rounding));
  }
  const double tolerance =
      error > 0 ? 2 * rounding / error + 1e-11 * std::abs(outcome.statistic) : 0;
  Tails tails;
  tails.add({outcome.statistic, -outcome.statistic, tolerance}, outcome.null_sample);
  outcome.p = PValues::sampled(tails);
  return outcome;
}

TestOutcome interval_test(const Choice& interval, double estimate, double null, size_t resamples) {
  if (interval.exact_test)
    return {"inversion", interval.method + " interval", estimate, interval.exact_test(null), true};
  return {"inversion", interval.method + " interval", estimate,
          invert_limits(interval.limits, null, resamples)};
}

Limits inverted_limits(ShiftedTest test, double estimate, double scale) {
  return [=, test = std::move(test)](double p) {
    const double direction = p < 0.5 ? -1 : 1;
    const double tail = std::min(p, 1 - p);
    double resamples = 0;
    const auto rejects = [&](double shift) {
      const PValues found = test(shift);
      resamples = found.resamples;
      return (p < 0.5 ? found.greater : found.less) <= tail * (1 + 1e-9);
    };
    double inside = estimate;
    double outside = estimate + direction * 3 * scale;
    // A test within strata may reject the groups' overall effect itself.
    while (rejects(inside) && std::abs(inside - estimate) < 1e7 * scale) {
      outside =
          std::exchange(inside, inside - direction * (3 * scale + std::abs(inside - estimate)));
    }
    while (!rejects(outside)) {
      if (std::abs(outside - estimate) > 1e7 * scale) return Limit{direction * kInfinity, kNaN};
      inside = std::exchange(outside, estimate + 8 * (outside - estimate));
    }
    // The p-value's own error, carried to the end as if the statistic were normal.
    const double z = -normal_quantile(tail);
    const double relative_error =
        resamples > 0 ? std::sqrt(tail * (1 - tail) / resamples) / (normal_density(z) * z) : 0;
    for (int step = 0;
         step < 60 && std::abs(outside - inside) >
                          std::max(1e-7 * scale, relative_error / 8 * std::abs(inside - estimate));
         ++step) {
      const double middle = (inside + outside) / 2;
      (rejects(middle) ? outside : inside) = middle;
    }
    if (resamples == 0) return Limit{simplest_between(inside, outside)};
    return Limit{(inside + outside) / 2, relative_error * std::abs(outside - estimate),
                 tail * resamples};
  };
}

}  // namespace restrap
