#pragma once

#include <span>

#include "scheme/design.hpp"

// Each takes a series of influence values that has been centred on 0.
namespace restrap {

enum class Dependence : uint8_t {
  none,
  fading,
  lasting,  ///< a drift, or rows sorted by some group
};

/// Positive dependence that is beyond doubt, and large enough to change a standard error.
Dependence find_dependence(std::span<const double> series);

/// Politis and White's (2004) block length, as corrected by Patton, Politis and White (2009).
double optimal_block_length(std::span<const double> series, Blocks::Kind kind);

double autocorrelation(std::span<const double> series, size_t lag);

}  // namespace restrap
