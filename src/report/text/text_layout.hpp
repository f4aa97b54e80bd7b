#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "restrap/internal/text.hpp"

namespace restrap {

inline constexpr size_t kPageWidth = 92;

using TextRows = std::vector<std::vector<std::string>>;

/// Adds cells to the last row.
inline void append(TextRows& rows, std::initializer_list<std::string> cells) {
  rows.back().insert(rows.back().end(), cells);
}

/// Rows of cells in left-aligned columns. An empty row is a blank line.
std::string aligned(const TextRows& rows, size_t indent);

}  // namespace restrap
