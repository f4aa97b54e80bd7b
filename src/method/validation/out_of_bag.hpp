#pragma once

#include "method/validation/scoring.hpp"

// Efron and Tibshirani (1997), for a metric that is a mean of row terms or its root.
namespace restrap {

/// The mean over rows of each row's mean term in the resamples that missed it.
double out_of_bag_term(const Metric& metric, const Response& response,
                       std::span<const Round> rounds, std::span<const Predictions> predictions);

/// The .632+ blend of that with the mean term of `fitted`, a fit to all rows on those rows.
double blended_term(const Metric& metric, const Response& response, double out_of_bag,
                    const Predictions& fitted);

}  // namespace restrap
