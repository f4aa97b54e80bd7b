#pragma once

#include <span>
#include <vector>

namespace restrap {

/// The statistic without each unit of one stratum, less the estimate.
struct LeftOut {
  std::vector<double> changes;
  std::vector<double> copies;  ///< how many units share each change; empty for one each
};

struct LeaveOneOut {
  std::vector<LeftOut> strata;
  double rounding;  ///< how far rounding may have moved a change
};

struct Jackknife {
  double error;
  double bias;
  double acceleration;  ///< BCa's; 0 where the changes are all the same
  double undefined;     ///< units without which the statistic has no value; the rest ignores them
};

/// Efron and Tibshirani (1993), equations 11.3, 11.5 and 14.15, added over strata.
Jackknife jackknife_of(LeaveOneOut left_out);

}  // namespace restrap
