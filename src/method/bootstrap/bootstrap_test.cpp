#include "method/bootstrap/bootstrap_test.hpp"

#include <cmath>

#include "method/permutation/scores.hpp"

namespace restrap {

TestOutcome bootstrap_test(Resampled& bootstrap, double null, bool studentized) {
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
  return {.method = "inversion",
          .statistic_name = interval.method + " interval",
          .statistic = estimate,
          .p = interval.exact_test ? interval.exact_test(null)
                                   : invert_limits(interval.limits, null, resamples),
          .exact = interval.exact_test != nullptr,
          .rule = TestOutcome::Rule::doubled};
}

}  // namespace restrap
