#pragma once

#include <span>

#include "design/design.hpp"

// Each takes a series of influence values that has been centred on 0.
namespace restrap {

enum class Dependence : uint8_t {
  none,
  fading,
  lasting,  ///< a drift, or rows sorted by some group
};

/// How many standard errors put dependence beyond doubt, and how many do where it is expected.
inline constexpr double kBeyondDoubt = 3.2;
inline constexpr double kAsExpected = 2.5;

/// Positive dependence that is so clear, and large enough to change a standard error.
Dependence find_dependence(std::span<const double> series, double errors = kBeyondDoubt);

/// Politis and White's (2004) block length, as corrected by Patton, Politis and White (2009).
double optimal_block_length(std::span<const double> series, Blocks::Kind kind);

double autocorrelation(std::span<const double> series, size_t lag);

}  // namespace restrap
