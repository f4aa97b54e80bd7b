#pragma once

#include <cstdint>

#include "inference/limits.hpp"

namespace restrap {

enum class Alternative : uint8_t { two_sided, less, greater };

/// Which interval is wanted. One for the alternative `less` has only an upper end.
struct Confidence {
  double level = 0.95;
  Alternative alternative = Alternative::two_sided;

  int tails() const { return alternative == Alternative::two_sided ? 2 : 1; }
  /// The chance of missing on each side that has an end.
  double tail() const { return (1 - level) / tails(); }

  Limit low(const Limits& limits) const {
    return alternative == Alternative::less ? Limit{-kInfinity, kNaN} : limits(tail());
  }
  Limit high(const Limits& limits) const {
    return alternative == Alternative::greater ? Limit{kInfinity, kNaN} : limits(1 - tail());
  }
};

}  // namespace restrap
