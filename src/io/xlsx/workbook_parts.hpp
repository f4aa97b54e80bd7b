#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/xlsx/cell_formats.hpp"
#include "io/xlsx/package.hpp"

namespace restrap {

/// A workbook's list of sheets, and what their cells refer to.
struct WorkbookParts {
  /// A zip file of another kind has no sheets.
  explicit WorkbookParts(Package& package);

  std::vector<std::string> names;
  std::vector<std::string> sheets;  ///< the part that holds each
  std::optional<size_t> first_shown;
  std::vector<std::string> strings;
  std::vector<CellFormat> formats;  ///< of each style
  bool counts_from_1904 = false;
  bool awaits_calculation = false;  ///< its writer left the formulas to whatever opens it
};

/// A workbook's text with each _xHHHH_ as the character that it stands for (ECMA-376, 22.9.2.19).
std::string unescaped(std::string_view text);

/// The digits at the start of the text.
size_t whole_number(std::string_view text, size_t otherwise);

}  // namespace restrap
