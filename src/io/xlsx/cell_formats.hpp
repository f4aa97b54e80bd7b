#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A workbook stores dates and times as numbers of days. Only a cell's format tells them apart.
namespace restrap {

enum class CellFormat : uint8_t { number, date, time };

/// Of a format that has a number but no code (ECMA-376, 18.8.30).
CellFormat built_in_format(size_t id);

/// Of a code such as "d/m/yy" or "[h]:mm" (18.8.31).
CellFormat format_of_code(std::string_view code);

/// "2024-03-31", with the time if it is not midnight.
std::string date_text(double days, bool counts_from_1904);
std::string date_text(double seconds_since_1970);

}  // namespace restrap
