#pragma once

#include <span>

#include "data/table/table.hpp"

namespace restrap {

/// A table over the caller's columns. Numbers are not copied.
Table view_columns(std::span<const Column> columns, const Request& request);

}  // namespace restrap
