#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/formula/syntax.hpp"
#include "data/table/table.hpp"
#include "restrap/internal/values.hpp"
#include "restrap/record.hpp"

namespace restrap {

/// Adds the columns that a row expression of `formula` reads.
void request_columns(const Syntax& expression, std::string_view formula, Request& request);

/// Marks the rows in which the expression meets a missing cell.
void mark_missing(const Syntax& expression, const Table& table, MissingRows& missing);

/// The expression's value in every row. Sums, differences and products of typed decimals come out
/// as if typed, so 1.3 - 1.1 equals 0.2. Sums, differences and comparisons of long whole numbers
/// are exact, and floats compare as floats. It warns of text that matches no cell, and of digits
/// that it had to drop.
Values row_values(const Syntax& expression, const Table& table, std::vector<Warning>& warnings);

}  // namespace restrap
