#include "base/support/precision.hpp"

#include <cstdint>

namespace restrap {

// A remainder is far below 2^63, so arithmetic that wraps around at 2^64 finds it.
double remainder_of(std::string_view text, double value, char decimal) {
  constexpr double kLargest = 1e30;
  const double size = std::abs(value);
  if (size < kFirstInexactWhole || size > kLargest) return 0;
  if (text.find_first_of("eE%") != std::string_view::npos) return 0;
  uint64_t whole = 0;
  for (const char c : text.substr(0, text.find(decimal))) {
    if (c >= '0' && c <= '9') whole = 10 * whole + (c - '0');
  }
  const auto lack = static_cast<int64_t>(whole - static_cast<uint64_t>(std::fmod(size, 0x1p64)));
  return static_cast<double>(value < 0 ? -lack : lack);
}

}  // namespace restrap
