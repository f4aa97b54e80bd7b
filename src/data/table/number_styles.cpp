#include "data/table/number_styles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/support/text.hpp"

namespace restrap {

void StyleEvidence::add(std::string_view cell) {
  ++(cell.empty() ? empty_ : filled_);
  if (const Readings readings(cell); readings.is_number()) {
    const bool has_point = cell.find('.') != std::string_view::npos;
    has_point_ = has_point_ || has_point;
    has_doubtful_comma_ = has_doubtful_comma_ || (readings.is_ambiguous() && !has_point);
    has_brackets_ = has_brackets_ || cell.find('(') != std::string_view::npos;
    ++numbers_;
    bits_ += cell == "0" || cell == "1" ? 1 : 0;
    points_ += readings.with_comma ? 0 : 1;
    commas_ += readings.with_point ? 0 : 1;
    if (const std::string_view symbol = symbol_of(cell); !symbol.empty()) {
      if (symbols_++ == 0) symbol_ = symbol;
    }
  } else if (truth_of(cell)) {
    ++truths_;
    has_plain_truth_word_ = has_plain_truth_word_ || !is_one_of(cell, {"true", "false"});
  } else if (!is_missing_number(cell)) {
    ++words_;
  }
}

std::optional<char> StyleEvidence::decimal() const {
  if (points_ + commas_ == 0) return std::nullopt;
  return commas_ > points_ ? ',' : '.';
}

NumberStyle StyleEvidence::style(NumberStyle otherwise) const {
  // Where the two marks are mixed, nothing says what 1.234 means.
  if (const auto mark = decimal()) otherwise = {*mark, points_ == 0 || commas_ == 0};
  if (2 * symbols_ > numbers_) otherwise.symbol = symbol_;
  otherwise.is_truth = is_truth();
  return otherwise;
}

// Programs turn to semicolons because the comma is their decimal mark, and keep to commas when it
// is not. A point is taken to group thousands only on the word of both separator and numbers.
NumberStyle style_of_file(std::span<const StyleEvidence> columns, char separator) {
  const auto has = [&](char mark) {
    return std::ranges::any_of(columns, [&](const StyleEvidence& column) {
      return column.is_numeric() && column.decimal() == mark;
    });
  };
  if (has(',')) return {',', separator == ';' && !has('.')};
  if (has('.') || separator == ',') return {'.', true};
  return {separator == ';' ? ',' : '.', false};
}

std::string style_remedy(std::string_view cell, const NumberStyle& style) {
  const Readings readings(cell);
  if (!readings.is_number()) return "";
  if (symbol_of(cell) != style.symbol) {
    return "but its numbers do not all have the same percent or currency sign. Write them alike.";
  }
  if (readings.is_ambiguous()) {
    return fmt::format(
        "which is {} with a decimal point and {} with a decimal comma. Say which, with "
        "⟦decimal=point⟧ or ⟦decimal=comma⟧.",
        *readings.with_point, *readings.with_comma);
  }
  const bool has_point = readings.with_point.has_value();
  return fmt::format(
      "but it is being read with a decimal {}. Write its numbers alike or, if the decimal mark is "
      "a {} throughout, give ⟦decimal={}⟧.",
      has_point ? "comma" : "point", has_point ? "point" : "comma", has_point ? "point" : "comma");
}

}  // namespace restrap
