#pragma once

#include <vector>

#include "engine/estimator.hpp"
#include "engine/routes/route.hpp"

namespace restrap {

/// The plan's statistic, from the leaves that the route fills.
Estimator estimator_of(const Plan& plan, Route route, bool errors);

/// Resamples the plan by its design.
Replicates resample(const Plan& plan, const Key& key, size_t count, bool errors,
                    const Workers& workers);

}  // namespace restrap
