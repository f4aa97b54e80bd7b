#pragma once

#include <vector>

#include "inference/jackknife.hpp"
#include "statistic/evaluator.hpp"

namespace restrap {

struct Estimate {
  double value;
  double error;  ///< by the delta method; NaN unless asked for
};

/// An evaluator that has run on the data as observed, in its first lane.
Evaluator evaluate_observed(const Plan& plan, bool with_error, Progress& progress);

/// The statistic of the data as observed.
Estimate observe(const Plan& plan, bool with_error, Progress& progress);

/// For each part, what one more copy of each unit adds to the statistic.
std::vector<std::vector<double>> influence_values(const Plan& plan, Progress& progress);

/// One entry for each stratum of each part. With blocks, whole blocks are left out.
/// With `may_merge`, units that must share a change may be given once, in any order.
LeaveOneOut leave_one_out(const Plan& plan, bool may_merge, Progress& progress);

/// The jackknife's standard error and bias. Under strata, the rest of a stratum is weighted up to
/// stand in for the unit left out, and the bias is NaN unless the statistic is a formula of sums.
Jackknife jackknife_estimates(const Plan& plan, Progress& progress);

}  // namespace restrap
