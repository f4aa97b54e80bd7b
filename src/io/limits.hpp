#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "restrap/internal/fail.hpp"

// What a file may hold. Each is far above real use, and bounds the work that a small file can ask.
namespace restrap {

inline constexpr size_t kMegabyte = size_t{1} << 20U;
inline constexpr size_t kLargestCell = kMegabyte;
inline constexpr size_t kLongestLine = 32 * kMegabyte;
inline constexpr size_t kMostColumns = 100'000;
inline constexpr uint32_t kMostLines = 4'000'000'000;
inline constexpr uint64_t kFreeExpansion = 64 * kMegabyte;
inline constexpr uint64_t kMostExpansion = 200;

inline void check_expansion(uint64_t packed, uint64_t unpacked, std::string_view source) {
  if (unpacked <= kFreeExpansion || unpacked / kMostExpansion <= packed) return;
  fail(
      "{} unpacks to more than {} times its size, which is the limit past {} MB. If it is sound, "
      "save it as plain CSV.",
      source, kMostExpansion, kFreeExpansion / kMegabyte);
}

}  // namespace restrap
