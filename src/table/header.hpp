#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "table/table.hpp"
#include "table/text_row.hpp"

namespace restrap {

/// Where the table lies among the first rows of a file.
struct Frame {
  std::optional<size_t> header{};  ///< the row of names, if there is one
  std::optional<size_t> units{};   ///< a row of units under it
  size_t first_data = 0;
  size_t width = 0;                   ///< cells in a row of data
  bool has_row_names = false;         ///< the header is one cell short, as R writes it
  bool has_comments = true;           ///< rows that start with # are not data
  std::vector<std::string> names{};   ///< one for each cell; empty where there is no heading
  std::vector<bool> holds_numbers{};  ///< likewise

  /// A comment, a code fence, a ruled line or a blank row.
  bool skips(const TextRow& row) const;
};

/// The columns that the request names help to tell the header from a title.
/// In a grid, such as a worksheet, a row ends with its last cell that is not empty.
Frame find_frame(std::span<const TextRow> rows, const Request& request, bool is_grid);

}  // namespace restrap
