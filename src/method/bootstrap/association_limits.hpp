#pragma once

#include "method/bootstrap/bootstrap.hpp"
#include "statistic/traits.hpp"

// Intervals for a few pairs of values. Each is the one that suits normal data, unless a standard
// error that assumes nothing is larger.
namespace restrap {

/// Against 0, and unless it is widened, its test is Pearson's.
Limits correlation_limits(Bootstrap& bootstrap, Traits::Kind kind);

Limits slope_limits(Bootstrap& bootstrap);

}  // namespace restrap
