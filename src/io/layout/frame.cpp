#include "io/layout/frame.hpp"

#include <algorithm>

#include "data/table/cells.hpp"

namespace restrap {
namespace {

bool has_number_after_first(const TextRow& row) {
  for (size_t column = 1; column < row.size(); ++column) {
    if (looks_like_number(row[column])) return true;
  }
  return false;
}

}  // namespace

bool starts_with_hash(const TextRow& row) {
  return row[0].starts_with('#') && !is_spreadsheet_error(row[0]);
}

bool Frame::skips(const TextRow& row) const {
  if (row.is_blank()) return true;
  const std::string_view text = row.text();
  if (text[0] == '#')
    return has_comments && starts_with_hash(row) && !(is_grid && has_number_after_first(row));
  if (text[0] == '`') return text.starts_with("```");
  return text.size() > 3 && (text[1] == '-' || text[1] == '=') &&
         (text.find("---") != std::string_view::npos || text[1] == '=') &&
         text.find_first_not_of("-=:+| ") == std::string_view::npos;
}

bool has_wanted_names(const TextRow& row, const Request& request) {
  if (request.uses.empty()) return true;
  std::vector<std::string> names;
  for (size_t column = 0; column < row.size(); ++column) names.push_back(folded(row[column]));
  return std::ranges::all_of(request.uses, [&](const Request::Use& use) {
    return std::ranges::find(names, folded(use.column)) != names.end();
  });
}

bool is_data_row(const TextRow& row, const std::vector<bool>& holds_numbers) {
  bool has_number = false;
  for (size_t column = 0; column < holds_numbers.size(); ++column) {
    if (!holds_numbers[column]) continue;
    if (is_word(row[column])) return false;
    has_number = has_number || looks_like_number(row[column]);
  }
  return has_number || std::ranges::count(holds_numbers, true) == 0;
}

}  // namespace restrap
