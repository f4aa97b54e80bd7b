#include "procedure/resampled_coefficient.hpp"

#include <cmath>

#include "procedure/scores.hpp"

namespace restrap {

ResampledCoefficient::ResampledCoefficient(Replicates drawn, double value, double own_error)
    : replicates(std::move(drawn)),
      estimate(value),
      error(own_error),
      distribution(std::make_shared<const Distribution>(replicates.values)),
      moments(moments_of(distribution->sorted())),
      tolerance(tie_tolerance(estimate, moments.deviation)) {}

Limits ResampledCoefficient::studentized() const {
  return studentized_limits(replicates.values, replicates.errors, estimate, error, tolerance);
}

std::vector<double> ResampledCoefficient::pivots() const {
  std::vector<double> found(replicates.values.size());
  for (size_t i = 0; i < found.size(); ++i) {
    found[i] = studentize(replicates.values[i] - estimate, replicates.errors[i], tolerance);
  }
  return found;
}

Limits ResampledCoefficient::symmetric() const {
  return pivot_limits(pivots(), estimate, error, kPlainScale, Sides::symmetric);
}

PValues ResampledCoefficient::test() const {
  const double t = estimate / error;
  Tails tails;
  tails.add({t, -t, 1e-9 * std::abs(t)}, pivots());
  return PValues::sampled(tails);
}

}  // namespace restrap
