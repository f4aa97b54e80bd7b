#include "data/table/cells.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {
namespace {

using namespace std::string_view_literals;

constexpr size_t kLongestNumber = 64;

std::optional<double> plain_number(std::string_view text, char decimal) {
  const double value = plain_value(text, decimal);
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// "-" or nothing, for the sign that is taken off the text.
std::string_view take_sign(std::string_view& text) {
  if (drop_prefix(text, "-") || drop_prefix(text, "\u2212")) return "-";
  drop_prefix(text, "+");
  return "";
}

// Accountants write -5 as (5).
bool take_brackets(std::string_view& text) {
  if (text.size() < 3 || text.front() != '(' || text.back() != ')') return false;
  text = trimmed(text.substr(1, text.size() - 2));
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

// Moves the whole part to `plain` without its marks. Groups have three digits, or two before the
// last as in India.
bool take_whole_part(std::string_view& text, const NumberStyle& style, std::string& plain) {
  std::string_view group = take_digits(text);
  plain += group;
  if (group.empty() || group.size() > 3 || group[0] == '0') return true;
  const std::string_view other = style.decimal == '.' ? "," : ".";
  for (const std::string_view mark : {style.is_settled ? other : " "sv, " "sv, "'"sv, "\u2019"sv,
                                      "\u00A0"sv, "\u202F"sv, "\u2009"sv}) {
    if (!text.starts_with(mark)) continue;
    while (drop_prefix(text, mark)) {
      group = take_digits(text);
      if (group.size() != 2 && group.size() != 3) return false;
      plain += group;
    }
    return group.size() == 3;
  }
  return true;
}

std::optional<double> dressed_number(std::string_view text, const NumberStyle& style) {
  if (text.size() > kLongestNumber) return std::nullopt;
  std::string_view sign = take_brackets(text) ? "-" : take_sign(text);
  if (!style.symbol.empty()) {
    if (!drop_prefix(text, style.symbol)) {
      if (!text.ends_with(style.symbol)) return std::nullopt;
      text.remove_suffix(style.symbol.size());
    }
    text = trimmed(text);
    if (sign.empty()) sign = take_brackets(text) ? "-" : take_sign(text);
  }
  if (text.empty() || !(is_digit(text[0]) || text[0] == style.decimal)) return std::nullopt;
  std::string plain(sign);
  if (!take_whole_part(text, style, plain)) return std::nullopt;
  plain += text;
  // An exponent gives the double nearest to 0.071 for 7.1%, which a division would not.
  if (style.symbol == "%") plain += "e-2";
  return plain_number(plain, style.decimal);
}

}  // namespace

[[gnu::flatten]] double plain_value(std::string_view cell, char decimal) {
  const char* const end = cell.data() + cell.size();
  double value = 0;
  const auto parsed = fast_float::from_chars_advanced(
      cell.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal));
  return parsed.ec == std::errc() && parsed.ptr == end && std::isfinite(value) ? value : kNaN;
}

std::optional<double> parse_cell(std::string_view cell) {
  if (is_missing_number(cell)) return kNaN;
  return plain_number(cell.substr(cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0), '.');
}

bool is_missing_label(std::string_view cell) {
  return cell.empty() || cell == "NA" || cell == "NULL" || cell == "NaN" || cell == "nan" ||
         cell == "<NA>" || cell == "\\N" || is_one_of(cell, {"n/a", "#n/a", "#null!"});
}

bool is_missing_number(std::string_view cell) {
  return is_missing_label(cell) ||
         is_one_of(cell, {"na", "n.a.", "#nv", "nan", "-nan", "null", "none", "nil", "missing",
                          "nat", ".", "?", "-", "--", "---", "\u2013", "\u2014"});
}

bool is_spreadsheet_error(std::string_view cell) {
  if (!cell.starts_with('#') || cell.size() < 4) return false;
  const auto is_of_code = [](char c) { return (c >= 'A' && c <= 'Z') || c == '/' || c == '0'; };
  return is_one_of(cell, {"#n/a"}) || ((cell.ends_with('!') || cell.ends_with('?')) &&
                                       std::all_of(cell.begin() + 1, cell.end() - 1, is_of_code));
}

std::optional<bool> truth_of(std::string_view cell) {
  if (is_one_of(cell, {"true", "t", "yes", "y", "wahr", "vrai", "verdadero"})) return true;
  if (is_one_of(cell, {"false", "f", "no", "n", "falsch", "faux", "falso"})) return false;
  return std::nullopt;
}

std::string_view symbol_of(std::string_view cell) {
  if (!take_brackets(cell)) take_sign(cell);
  for (const std::string_view symbol : {"%"sv, "$"sv, "\u20AC"sv, "\u00A3"sv, "\u00A5"sv}) {
    if (cell.starts_with(symbol) || cell.ends_with(symbol)) return symbol;
  }
  return "";
}

std::optional<double> number_in(std::string_view cell, const NumberStyle& style) {
  if (style.symbol.empty()) {
    if (const auto value = plain_number(cell, style.decimal)) return value;
  }
  if (const auto value = dressed_number(cell, style)) return value;
  if (is_missing_number(cell)) return kNaN;
  if (const auto truth = style.is_truth ? truth_of(cell) : std::nullopt) return *truth ? 1 : 0;
  return std::nullopt;
}

Readings::Readings(std::string_view cell)
    : with_point(dressed_number(cell, {.decimal = '.', .symbol = symbol_of(cell)})),
      with_comma(dressed_number(cell, {.decimal = ',', .symbol = symbol_of(cell)})) {}

bool looks_like_number(std::string_view cell) {
  if (is_spreadsheet_error(cell) || is_one_of(cell, {"inf", "-inf", "infinity", "-infinity"})) {
    return true;
  }
  for (const std::string_view bound : {"<"sv, ">"sv, "="sv, "~"sv, "\u2264"sv, "\u2265"sv}) {
    drop_prefix(cell, bound);
  }
  return plain_number(cell, '.') || Readings(trimmed(cell)).is_number();
}

}  // namespace restrap
