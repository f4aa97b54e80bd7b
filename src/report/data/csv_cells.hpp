#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace restrap {

/// At full precision; empty if it is not finite.
std::string cell(double value);
std::string cell(uint64_t value);
/// Quoted where needed, and never a formula to a spreadsheet.
std::string cell(const std::string& text);

template <class T>
std::string cell(const std::optional<T>& value) {
  return value ? cell(*value) : "";
}

/// Each cell after a comma.
template <class... Cells>
std::string cells(const Cells&... values) {
  return (("," + cell(values)) + ...);
}

}  // namespace restrap
