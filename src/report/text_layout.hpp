#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "restrap/record.hpp"

namespace restrap {

using TextRows = std::vector<std::vector<std::string>>;

/// Rows of cells in left-aligned columns.
std::string aligned(const TextRows& rows, size_t indent);

/// A paragraph, broken at spaces to fit a terminal. Later lines are indented by `hanging` more.
std::string wrapped(std::string_view text, size_t indent, size_t hanging = 0);

/// Bars over a line that marks `point`, and the span from `low` to `high` unless they are NaN.
std::string histogram_text(const Histogram& histogram, double point, double low, double high);

}  // namespace restrap
