#include "io/layout/units.hpp"

#include <algorithm>

#include "data/table/cells.hpp"

namespace restrap {
namespace {

bool is_unit_word(std::string_view word) {
  const auto is_metric = [](std::string_view base) {
    return is_one_of(base, {"m",  "g",  "s",  "l",  "mol", "v",  "a",   "w",   "j",  "n",
                            "k",  "pa", "hz", "b",  "ib",  "u",  "iu",  "cal", "wh", "sec",
                            "da", "eq", "bq", "gy", "bar", "ev", "bit", "bps", "bp", "mhg"});
  };
  for (const std::string_view prefix :
       {"", "k", "m", "c", "d", "u", "\u03BC", "n", "p", "g", "h"}) {
    if (word.starts_with(prefix) && is_metric(word.substr(prefix.size()))) return true;
  }
  if (word.size() > 2 && word.ends_with('s')) word.remove_suffix(1);
  return is_one_of(
      word, {"second",  "min",   "minute", "h",      "hr",   "hour",  "d",     "day",   "week",
             "month",   "y",     "yr",     "year",   "in",   "inch",  "ft",    "lb",    "oz",
             "mile",    "mph",   "mpg",    "hp",     "rpm",  "bpm",   "ppm",   "ppb",   "psi",
             "unit",    "count", "cell",   "cfu",    "od",   "au",    "rfu",   "rlu",   "byte",
             "percent", "deg",   "degc",   "degree", "gram", "metre", "meter", "litre", "liter",
             "usd",     "eur",   "gbp",    "per",    "op",   "score", "point"});
}

bool is_unit(std::string_view cell) {
  if ((cell.starts_with('(') && cell.ends_with(')')) ||
      (cell.starts_with('[') && cell.ends_with(']'))) {
    const std::string_view inside = cell.substr(1, cell.size() - 2);
    return inside == "1" || !looks_like_number(inside);
  }
  std::string text = folded(cell);
  if (text == symbol_of(text) || text.starts_with("\u00B0") || text == "a.u.") return true;
  if (text.starts_with("1/")) text.erase(0, 2);
  // A quantity such as "5 mg" is not a unit.
  if (text.find_first_of("+-0123456789") == 0) return false;
  std::ranges::replace_if(
      text, [](char c) { return std::string_view("/*^-0123456789").find(c) != std::string::npos; },
      ' ');
  return std::ranges::all_of(
      split(text, ' '), [](std::string_view word) { return word.empty() || is_unit_word(word); });
}

}  // namespace

bool is_units_row(const TextRow& row, const std::vector<bool>& holds_numbers) {
  size_t units = 0;
  size_t dashes = 0;
  size_t words = 0;
  bool has_labels = false;
  bool is_labelled = false;
  for (size_t column = 0; column < holds_numbers.size(); ++column) {
    const std::string_view cell = row[column];
    if (!holds_numbers[column]) {
      has_labels = true;
      is_labelled = is_labelled || !(cell.empty() || cell == "-");
    } else if (cell == "-" || cell == "(1)") {  // no unit, or an accountant's -1
      ++dashes;
    } else if (is_missing_number(cell)) {
      continue;
    } else if (is_unit(cell)) {
      ++units;
    } else if (looks_like_number(cell) || cell.find_first_of("0123456789") == 0) {
      return false;
    } else {
      ++words;
    }
  }
  // A row of data would have its label, so there any word will do.
  if (has_labels && !is_labelled) return units + dashes + words > 0;
  return units > words;
}

}  // namespace restrap
