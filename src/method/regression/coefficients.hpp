#pragma once

#include "engine/resample.hpp"
#include "inference/jackknife.hpp"
#include "model/linear/regression.hpp"

// Resamples of a regression. Each function gives one entry for each coefficient.
namespace restrap {

/// Resamples the rows by `design`, which is the regression's, perhaps with other blocks.
std::vector<Replicates> pairs_bootstrap(const Regression& regression, const Design& design,
                                        const Key& key, size_t count, const Workers& workers);

/// Resamples the residuals of least squares, scaled up by sqrt(n/(n - k)), within strata. Clusters
/// must be equally large, and trade all their residuals. Errors are the model's, or CR1 for
/// clusters.
std::vector<Replicates> residual_bootstrap(const Regression& regression, const Key& key,
                                           size_t count, const Workers& workers);

/// Without each unit of `design`, or each block.
std::vector<LeaveOneOut> leave_each_unit_out(const Regression& regression, const Design& design,
                                             const Workers& workers);

}  // namespace restrap
