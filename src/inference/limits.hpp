#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "inference/distribution.hpp"

namespace restrap {

/// One end of an interval.
struct Limit {
  double value;
  double error = 0;            ///< its Monte Carlo standard error
  double support = kInfinity;  ///< how many replicates lie in the tail that set it
};

/// An interval method, as the value that the truth lies below with confidence p. A two-sided 95%
/// interval runs from p = 0.025 to p = 0.975.
using Limits = std::function<Limit(double p)>;

using SharedDistribution = std::shared_ptr<const Distribution>;

/// With no bound on either side.
Limits open_limits();
Limits percentile_limits(SharedDistribution replicates);
Limits basic_limits(SharedDistribution replicates, double estimate);
Limits normal_limits(const Moments& replicates, size_t count, double estimate);
Limits t_limits(double estimate, double error, double df);
Limits bca_limits(SharedDistribution replicates, double share_below_estimate, double acceleration);

/// The percentile interval at levels that the double bootstrap has calibrated. `shares` holds, for
/// each resample, the share of its own resamples below the estimate.
Limits calibrated_limits(SharedDistribution replicates, SharedDistribution shares);

/// Hesterberg's (2015) widened levels, which make up for a small sample as Student's t does.
/// Resamples of each stratum also spread too little, by one degree of freedom.
Limits expanded_limits(Limits limits, double df, size_t strata);

/// The wider of two methods at each end.
Limits union_limits(Limits a, Limits b);

/// For the statistic times `scale`, plus `offset`.
Limits rescaled_limits(Limits limits, double scale, double offset);

/// Cut to the values that the statistic can take.
Limits bounded_limits(Limits limits, double lowest, double highest);

/// No end lies on the wrong side of the estimate, and one with no value is open.
Limits holding_limits(Limits limits, double estimate);

/// For the statistic times a positive factor that is itself uncertain: `relative_error` is the
/// standard error of its log. The margins add in quadrature on the log scale, so an end reaches 0
/// exactly where the statistic's own does.
Limits product_limits(Limits limits, double estimate, double factor, double relative_error,
                      double df);

/// For b - a, from the limits of b / a. Those fix an ellipse for the two logs, in proportion to
/// their standard errors, and each end is the furthest that it reaches. So the end is 0 exactly
/// where the ratio's is 1.
Limits difference_limits(Limits of_ratio, std::array<double, 2> values,
                         std::array<double, 2> errors);

/// A rising change of scale on which to studentize.
struct Scale {
  double (*forward)(double);
  double (*slope)(double);
  double (*back)(double);
};

extern const Scale kPlainScale;
extern const Scale kSquaredScale;
extern const Scale kFisherScale;
extern const Scale kLogScale;

/// Whether a two-sided interval leaves as much in each tail, or is as wide on each side.
enum class Sides : uint8_t { equal_tails, symmetric };

/// The estimate less each quantile of a t statistic times its standard error, on this scale.
Limits pivot_limits(std::vector<double> pivots, double estimate, double error, const Scale& scale,
                    Sides sides);

/// Bootstrap-t. A resample with no spread gives an infinite t, which is kept. `centre` is the
/// statistic of the population that the resamples come from, if not the estimate.
Limits studentized_limits(std::span<const double> values, std::span<const double> errors,
                          double estimate, double error, double tolerance,
                          const Scale& scale = kPlainScale, Sides sides = Sides::equal_tails,
                          std::optional<double> centre = {});

}  // namespace restrap
