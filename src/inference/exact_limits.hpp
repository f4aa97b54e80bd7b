#pragma once

#include <functional>

#include "inference/p_values.hpp"

// Intervals that need no resampling.
namespace restrap {

/// The data's value of a rank, counted from 0.
using ValueOfRank = std::function<double(double)>;

/// Binomial order statistics for the quantile `q` of n values, interpolated as by Hettmansperger
/// and Sheather (1986) and Nyblom (1992). An end that n values cannot support is infinite.
Limits order_statistic_limits(ValueOfRank value, double n, double q);

/// The smallest n at which the p limit of the quantile `q` is finite.
double size_for_finite_limit(double q, double p);

/// Robson and Whitlock (1964), for a distribution's end point. `end` is the sample's extreme and
/// `neighbour` the next value. The inner limit is certain, so the outer one gets `tails` shares of
/// the error rate. Where `ties` values share the extreme, the gap to the next spans that many.
Limits end_point_limits(double end, double neighbour, double ties, bool is_upper, int tails);

struct Proportion {
  double share;
  double size;  ///< the number of independent trials that would be as precise
};

/// Clopper and Pearson (1934).
Limits clopper_pearson_limits(Proportion proportion);

/// The exact test that those limits invert, for a null share.
std::function<PValues(double)> binomial_test(Proportion proportion);

/// Bonett and Price (2012), for the difference of paired proportions.
Limits paired_proportion_limits(double rises, double falls, double pairs);

/// Newcombe's (1998) combination of two Wilson intervals, for `other` less `reference`.
Limits newcombe_limits(Proportion reference, Proportion other);

/// The same for `other` over `reference` (Donner and Zou, 2012).
Limits proportion_ratio_limits(Proportion reference, Proportion other);

/// The end, in `direction` -1 or 1, that independent errors give together, where each alone would
/// move the estimate to one of `reached`.
double combined_limit(double estimate, std::span<const double> reached, double direction,
                      const Scale& scale);

}  // namespace restrap
