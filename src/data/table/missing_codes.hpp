#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/cells.hpp"

namespace restrap {

/// What the user says stands for a missing value, such as -99 or Undetermined.
class MissingCodes {
 public:
  MissingCodes() = default;
  explicit MissingCodes(std::span<const std::string> codes);

  bool empty() const { return texts_.empty(); }
  std::span<const double> numbers() const { return numbers_; }
  /// Whether the cell is spelled as a code is, in any case.
  bool has_text(std::string_view cell) const;
  /// The same, or it has the value of one, as -99.0 has.
  bool has(std::string_view cell, NumberStyle style) const;

 private:
  std::vector<std::string> texts_;
  std::vector<double> numbers_;
};

}  // namespace restrap
