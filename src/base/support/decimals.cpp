#include "base/support/decimals.hpp"

#include <algorithm>
#include <cmath>

namespace restrap {

std::optional<double> decimal_factor(std::span<const double> values) {
  constexpr double kLargestExactPower = 1e22;
  double factor = 1;
  double largest = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    largest = std::max(largest, std::abs(value));
    while (true) {
      if (largest * factor > kLargestTypedInteger || factor > kLargestExactPower) {
        return std::nullopt;
      }
      if (nearest_whole(value * factor) / factor == value) break;
      factor *= 10;
    }
  }
  return factor;
}

}  // namespace restrap
