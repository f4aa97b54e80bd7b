#include "io/layout/headings.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "data/table/cells.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {
namespace {

std::string without_spaces(std::string_view text) {
  std::string bare = folded(text);
  std::erase_if(bare, [](char c) { return c == ' ' || c == '_'; });
  return bare;
}

// How unlike the cells below it a whole number is.
Numbering stands_out(std::string_view top, size_t column, RowList below) {
  constexpr size_t kLongFraction = 8;
  size_t numbers = 0;
  size_t fractions = 0;
  bool keeps_zeros = false;
  bool is_long = false;
  double low = kInfinity;
  double high = -kInfinity;
  for (const TextRow* row : below) {
    const std::string_view cell = (*row)[column];
    if (cell == top) return Numbering::no;
    const Readings readings(cell);
    if (!readings.is_number()) continue;
    const double value = readings.with_point ? *readings.with_point : *readings.with_comma;
    const bool has_mark = cell.find_first_of(".,") != std::string_view::npos;
    ++numbers;
    fractions += has_mark ? 1 : 0;
    keeps_zeros = keeps_zeros || (has_mark && cell.ends_with('0') && !readings.is_ambiguous());
    is_long = is_long || cell.size() >= kLongFraction;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (numbers < 3) return Numbering::no;
  const double own = plain_value(top, '.');
  const bool is_far = std::max(low - own, own - high) > high - low;
  // A program that writes 5.0 would have written 0.0.
  if (fractions == numbers && keeps_zeros) return Numbering::surely;
  if (10 * fractions >= 9 * numbers && (is_long || is_far)) return Numbering::surely;
  return is_far ? Numbering::perhaps : Numbering::no;
}

}  // namespace

bool is_further_header(const TextRow& row, const TextRow& header, bool follows_another,
                       const std::vector<bool>& holds_numbers, RowList below) {
  std::set<std::string_view> words;
  bool is_telling = follows_another;
  for (size_t column = 0; column < holds_numbers.size(); ++column) {
    const std::string_view cell = row[column];
    if (cell.empty()) continue;
    is_telling =
        is_telling || (cell.size() > 2 && without_spaces(cell) == without_spaces(header[column]));
    if (!holds_numbers[column]) continue;
    if (!is_word(cell) || cell.find_first_of("=<>0123456789") == 0) return false;
    is_telling = is_telling || cell.ends_with('?') || std::ranges::count(cell, ' ') >= 4;
    // The next row may be another header, and any other is data.
    const auto repeats_it = [&](const TextRow* other) {
      return (*other)[column] == cell && other != below[0];
    };
    if (std::ranges::any_of(below, repeats_it)) return false;
    words.insert(cell);
  }
  return words.size() > (is_telling ? 0 : 1);
}

Numbering numbers_columns(const TextRow& row, RowList below) {
  const size_t first = row[0].empty() ? 1 : 0;
  for (size_t column = first; column < row.extent(); ++column) {
    if (row[column] != std::to_string(column - first)) return Numbering::no;
  }
  const bool heads_index = first == 1 && !below.empty() && !(*below[0])[0].empty();
  if (heads_index || row.extent() > 3) return Numbering::surely;
  Numbering found = Numbering::no;
  for (size_t column = first; column < row.extent(); ++column) {
    found = std::max(found, stands_out(row[column], column, below));
  }
  return found;
}

}  // namespace restrap
