#pragma once

#include <string_view>
#include <vector>

#include "table/table.hpp"

namespace restrap {

/// A number for each level of a column of numbers, dates or times, which rises with time.
/// Day and month are told apart only where the column settles which comes first.
std::vector<double> times_of_levels(const Table& table, std::string_view column);

}  // namespace restrap
