#include "report/data/csv_cells.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"

namespace restrap {

std::string cell(double value) {
  return std::isfinite(value) ? fmt::format("{}", value + 0.0) : "";
}

std::string cell(uint64_t value) { return std::to_string(value); }

// An apostrophe keeps a spreadsheet from running text as a formula.
std::string cell(const std::string& text) {
  std::string safe = printable(text);
  const std::string_view start = trimmed(safe);
  const bool is_padded = start.size() != safe.size();
  if (start.find_first_of("=+-@") == 0 && !parse_cell(start)) safe.insert(0, "'");
  if (safe.find_first_of(",;\"") == std::string::npos && !is_padded) return safe;
  std::string quoted = "\"";
  for (const char c : safe) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace restrap
