#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/table/table.hpp"
#include "io/layout/text_row.hpp"

namespace restrap {

inline constexpr size_t kMostRowsAbove = 200;
inline constexpr size_t kMostSubheadings = 4;

/// Where the table lies among the first rows of a file.
struct Frame {
  std::optional<size_t> header{};     ///< the row of names, if there is one
  std::vector<size_t> subheadings{};  ///< rows of units or of further headings under it
  size_t first_data = 0;
  size_t end = 0;  ///< the rows from here on look like notes
  bool may_number_columns =
      false;  ///< the first row is taken for data, but could be 0, 1, 2 for names
  bool is_grid = false;
  size_t width = 0;                   ///< cells in a row of data
  bool has_row_names = false;         ///< the header is one cell short, as R writes it
  bool has_comments = true;           ///< rows that start with # are not data
  std::vector<std::string> names{};   ///< one for each cell; empty where there is no heading
  std::vector<bool> holds_numbers{};  ///< likewise

  /// A comment, a code fence, a ruled line or a blank row.
  bool skips(const TextRow& row) const;
};

bool has_wanted_names(const TextRow& row, const Request& request);

/// It has no word where the table has numbers and, if there is such a place, some number there.
bool is_data_row(const TextRow& row, const std::vector<bool>& holds_numbers);

/// As a comment does. "#N/A" is no comment.
bool starts_with_hash(const TextRow& row);

}  // namespace restrap
