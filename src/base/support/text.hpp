#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "restrap/internal/text.hpp"

namespace restrap {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Without the spaces around it, of any width, or the zeros that pad fixed-width exports.
std::string_view without_padding(std::string_view text);

/// The same, and quick where there are none.
inline std::string_view trimmed(std::string_view text) {
  const auto is_plain = [](char c) { return static_cast<signed char>(c) > ' '; };
  const bool is_bare = text.empty() || (is_plain(text.front()) && is_plain(text.back()));
  return is_bare ? text : without_padding(text);
}

/// The same for texts that differ only in case, spacing or Unicode form.
std::string folded(std::string_view text);

/// With each accent joined to its letter (Unicode's NFC).
std::string composed(std::string_view text);

/// How much of the text, from its start, is UTF-8.
size_t valid_utf8_size(std::string_view text);

/// The position of `wanted`: an exact match, or else the only one that folds alike.
std::optional<size_t> find_name(std::span<const std::string> names, std::string_view wanted);

/// At most that many bytes, ending where a character does.
std::string_view start_of(std::string_view text, size_t bytes);

/// The columns that it takes in a terminal.
size_t text_width(std::string_view text);

/// "12,345"; very large counts get an exponent.
std::string with_commas(double count);

/// "1 row", "2 rows".
std::string counted(double count, std::string_view noun);

}  // namespace restrap
