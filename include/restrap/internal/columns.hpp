#pragma once

#include <string>
#include <vector>

#include "restrap/data.hpp"
#include "restrap/internal/values.hpp"

// A whole file, for a caller's function or model.
#pragma GCC visibility push(default)
namespace restrap {

struct FileColumn {
  std::string name;
  Values numbers{};               ///< empty if it has any text
  Values remainders{};            ///< what each lacks of a long whole number, if any does
  std::vector<uint32_t> codes{};  ///< of its text; past the levels where it is missing
  std::vector<std::string> levels{};
  std::string refusal{};  ///< why it cannot be used, with placeholders for options
};

/// Gives the number of rows too.
std::pair<size_t, std::vector<FileColumn>> read_columns(const Data& data);

}  // namespace restrap
#pragma GCC visibility pop
