#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/layout/text_row.hpp"

// Rows of headings that could pass for data.
namespace restrap {

using RowList = std::span<const TextRow* const>;

/// Whether a row of words under the header describes the columns, as a survey's questions do. One
/// that could be data with notes for numbers, such as "n.d.", does not.
bool is_further_header(const TextRow& row, const TextRow& header, bool follows_another,
                       const std::vector<bool>& holds_numbers, RowList below);

enum class Numbering : uint8_t { no, perhaps, surely };

/// Whether a first row only numbers the columns from 0, as data frames do that have no names.
Numbering numbers_columns(const TextRow& row, RowList below);

}  // namespace restrap
