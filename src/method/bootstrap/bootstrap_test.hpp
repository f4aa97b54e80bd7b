#pragma once

#include "method/bootstrap/methods.hpp"
#include "method/permutation/permutation.hpp"

// Tests that need no exchangeable labels.
namespace restrap {

/// The bootstrap test on data shifted to the null. Shifting the data shifts every replicate alike,
/// so the replicates about the estimate are that null distribution.
TestOutcome bootstrap_test(Resampled& bootstrap, double null, bool studentized);

/// The p-values at which the interval just reaches `null`.
TestOutcome interval_test(const Choice& interval, double estimate, double null, size_t resamples);

}  // namespace restrap
