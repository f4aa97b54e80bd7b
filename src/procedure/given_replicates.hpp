#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "inference/p_values.hpp"

// Intervals and p-values from values of a statistic that the caller has computed.
namespace restrap {

struct GivenInterval {
  double low;
  double high;
  double error;     ///< the standard deviation of the replicates
  bool is_defined;  ///< false if over 0.1% of them are NaN, or BCa's bias has no finite value
};

/// `method` is percentile, basic or bca. `epsilon` is the precision of the statistic's type.
GivenInterval interval_from(std::string_view method, std::span<const double> replicates,
                            double estimate, double acceleration, const Confidence& confidence,
                            double epsilon);

/// BCa's acceleration, from the statistic without each unit of each sample.
double acceleration_from(const std::vector<std::span<const double>>& values_without,
                         double estimate, double epsilon);

/// How far rounding of these values may move a statistic, as a share of its spread over
/// arrangements. It grows as the values lie farther from 0 than from each other.
double relative_rounding(std::span<const double> values, double epsilon);

/// Values within rounding of the observed one tie with it. Those that are NaN are left out.
PValues p_values_from(std::span<const double> null, double observed, bool is_exact, double epsilon,
                      double rounding);

}  // namespace restrap
