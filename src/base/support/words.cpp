#include "base/support/words.hpp"

#include <fast_float/fast_float.h>
#include <tuple>

#include "base/support/text.hpp"

namespace restrap {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return (c >= 'a' && c <= 'z') || static_cast<signed char>(c) < 0; }
char lowered(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

// Each character, or each number, which sorts where its first digit would.
std::vector<std::pair<unsigned char, double>> pieces_of(std::string_view text) {
  std::vector<std::pair<unsigned char, double>> pieces;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    auto& [character, number] = pieces.emplace_back(is_digit(*at) ? '0' : lowered(*at), 0);
    at = is_digit(*at) ? fast_float::from_chars(at, text.data() + text.size(), number,
                                                fast_float::chars_format::fixed)
                             .ptr
                       : at + 1;
  }
  return pieces;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  for (const char c : name) {
    const bool goes_on =
        is_digit(c) ? is_digit(before) : is_upper(before) || (is_lower(c) && is_lower(before));
    if (is_digit(c) || is_upper(c) || is_lower(c))
      (goes_on ? words.back() : words.emplace_back()) += lowered(c);
    before = c;
  }
  return words;
}

bool is_naturally_before(std::string_view a, std::string_view b) {
  return std::tuple(pieces_of(a), a) < std::tuple(pieces_of(b), b);
}

}  // namespace restrap
