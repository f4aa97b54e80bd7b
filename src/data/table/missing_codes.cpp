#include "data/table/missing_codes.hpp"

#include <algorithm>

#include "base/support/text.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {

MissingCodes::MissingCodes(std::span<const std::string> codes) {
  for (const std::string& code : codes) {
    const std::string& text = texts_.emplace_back(trimmed(code));
    if (const auto number = parse_cell(text)) numbers_.push_back(*number);
    if (is_one_of(text, {"inf", "-inf"}))
      numbers_.push_back(text[0] == '-' ? -kInfinity : kInfinity);
  }
}

bool MissingCodes::has_text(std::string_view cell) const {
  return std::ranges::any_of(
      texts_, [&](const std::string& code) { return same_ignoring_case(code, cell); });
}

bool MissingCodes::has(std::string_view cell, NumberStyle style) const {
  if (has_text(cell)) return true;
  if (numbers_.empty()) return false;
  style.is_truth = false;
  style.symbol = symbol_of(cell);
  return std::ranges::find(numbers_, number_in(cell, style).value_or(kNaN)) != numbers_.end();
}

}  // namespace restrap
