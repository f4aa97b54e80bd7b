#pragma once

#include <optional>
#include <span>

namespace restrap {

/// Whole numbers up to here are exact as doubles, with room for rounding to find them.
inline constexpr double kLargestTypedInteger = 1e15;

/// The least power of ten that makes every value a whole number as the user typed it, so 100 for
/// 1.5 and 2.25. Nothing if that takes more than 15 digits. NaN is skipped.
std::optional<double> decimal_factor(std::span<const double> values);

/// The nearest whole number to a value below 2^51, without a call into the maths library.
inline double nearest_whole(double value) {
  constexpr double kShift = 0x1.8p52;
  return (value + kShift) - kShift;
}

}  // namespace restrap
