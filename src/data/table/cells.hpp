#pragma once

#include <optional>
#include <string>
#include <string_view>

// How people spell what is in a cell.
namespace restrap {

/// A plain number such as -1.5e3: NaN if the cell is missing, nothing if it is anything else.
std::optional<double> parse_cell(std::string_view cell);

/// The quick case: a finite number with nothing around it or between its digits. Else NaN.
double plain_value(std::string_view cell, char decimal);

/// Missing where a number should be: "", "NA", "-", "." and the like.
bool is_missing_number(std::string_view cell);
/// Missing where a label should be. "-" and "none" can be labels.
bool is_missing_label(std::string_view cell);

/// "#DIV/0!" and the like.
bool is_spreadsheet_error(std::string_view cell);

/// "TRUE", "yes", "n" and the like.
std::optional<bool> truth_of(std::string_view cell);

/// How a column's numbers are written.
struct NumberStyle {
  char decimal = '.';
  /// If not, the other mark could be the decimal one, and is not taken to group thousands.
  bool is_settled = true;
  std::string_view symbol{};  ///< "%" or a currency's sign, which every number has
  bool is_truth = false;      ///< words for true and false stand for 1 and 0
};

/// The percent or currency sign at either end of the cell, if there is one.
std::string_view symbol_of(std::string_view cell);

/// The cell's finite value in that style: NaN if it is missing, nothing if it is anything else.
std::optional<double> number_in(std::string_view cell, const NumberStyle& style);

/// A cell's value with either decimal mark. "1,234" has both, and they differ.
struct Readings {
  explicit Readings(std::string_view cell);

  bool is_number() const { return with_point || with_comma; }
  bool is_ambiguous() const { return with_point && with_comma && *with_point != *with_comma; }

  std::optional<double> with_point;
  std::optional<double> with_comma;
};

/// A number in any style, or what stands for a number that cannot be used, as "<0.1" or "Inf" do.
bool looks_like_number(std::string_view cell);

/// Neither that nor missing.
inline bool is_word(std::string_view cell) {
  return !is_missing_number(cell) && !looks_like_number(cell);
}

}  // namespace restrap
