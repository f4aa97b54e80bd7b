#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "data/table/table.hpp"

namespace restrap {

/// Seconds since 1970 at "2024-03-31T14:05:00" or "2024-03-31".
std::optional<double> iso_date(const std::string& text);
/// The seconds in "14:05:00" or "PT14H5M".
std::optional<double> iso_duration(const std::string& text);

/// A number for each level of a column of numbers, dates or times, which rises with time.
/// Day and month are told apart only where the column settles which comes first.
std::vector<double> times_of_levels(const Table& table, std::string_view column);

/// The same for each row, or NaN for a missing one. Whole numbers that differ never come out equal.
Values times_of_rows(const Table& table, std::string_view column);

/// For labels that are all dates or times of day, a number for each row that rises with time, or
/// NaN for a missing one. Else nothing, as for plain numbers. Where the day or the month could be
/// first, it takes the reading that has the rows more nearly in order.
std::optional<std::vector<double>> times_in(const TableColumn& column);

}  // namespace restrap
