#pragma once

#include <vector>

#include "engine/workers.hpp"
#include "route/route.hpp"

namespace restrap {

struct Replicates {
  std::vector<double> values;  ///< NaN where the statistic has no finite value
  std::vector<double> errors;  ///< each resample's own standard error, if asked for
};

/// Runs a route for the first `count` replicates. Each counts as its rows' worth of progress.
Replicates run_route(const Plan& plan, const Route& route, size_t count, bool errors,
                     const Workers& workers);

/// Resamples the plan by its design.
Replicates resample(const Plan& plan, const Key& key, size_t count, bool errors,
                    const Workers& workers);

}  // namespace restrap
