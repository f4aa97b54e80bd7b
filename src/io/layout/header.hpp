#pragma once

#include <span>

#include "io/layout/frame.hpp"

namespace restrap {

/// The columns that the request names help to tell the header from a title.
/// In a grid, such as a worksheet, a row ends with its last cell that is not empty.
Frame find_frame(std::span<const TextRow> rows, const Request& request, bool is_grid);

}  // namespace restrap
