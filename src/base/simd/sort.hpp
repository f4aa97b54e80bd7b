#pragma once

#include <span>
#include <vector>

#include "restrap/internal/values.hpp"

namespace restrap {

/// Sorts values, none of them NaN, into rising order. -0 becomes 0, so the order is unique.
void sort_values(std::span<double> values);

void sort_rows(std::span<Row> rows);

/// The rows in rising order of their values. Ties keep their order.
std::vector<Row> sorting_order(std::span<const double> values);

}  // namespace restrap
