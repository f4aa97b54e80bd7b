#pragma once

#include <cmath>
#include <limits>
#include <string_view>

// Numbers that have more digits than a double, or fewer.
namespace restrap {

inline constexpr int kDoubleBits = std::numeric_limits<double>::digits;
/// From here on, doubles skip whole numbers.
inline constexpr double kFirstInexactWhole = 0x1p53;

/// What `value` lacks of the whole number that the text spells, whose digits may be grouped. It is
/// 0 for a text with an exponent, which makes no claim to be exact.
double remainder_of(std::string_view text, double value, char decimal = '.');

/// The nearest number with that many significant bits: 24 for a float.
inline double rounded_to_bits(double value, int bits) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, bits)), exponent - bits);
}

}  // namespace restrap
