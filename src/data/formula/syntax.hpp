#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/simd/arithmetic.hpp"

namespace restrap {

/// A parsed formula, or a part of one.
struct Syntax {
  enum class Kind : uint8_t { number, text, name, call, operation };

  Kind kind = Kind::number;
  size_t begin = 0;  ///< where it stands in the formula
  size_t end = 0;
  double number = 0;
  std::string text{};  ///< a text constant, or the name of a column or of a called aggregate
  Op op = Op::add;
  std::vector<Syntax> children{};
  double remainder = 0;  ///< what `number` lacks of a long whole number

  bool same_as(const Syntax& other) const;
  bool is_comparison() const {
    return kind == Kind::operation && op >= Op::less && op <= Op::not_equal;
  }
};

inline constexpr size_t kLongestFormula = 4000;
inline constexpr size_t kDeepestFormula = 100;

/// Of the text from `start` on.
Syntax parse_formula(std::string_view formula, size_t start = 0);

/// The part of the formula that the node stands for; of a name, without its backticks.
std::string_view text_in(std::string_view formula, const Syntax& node);

/// The names of the functions that work on a number, such as log.
std::vector<std::string> function_names();

/// The name as a formula would spell it, in backticks if it needs them.
std::string spelled(std::string_view name);

/// Lines that show the formula with a mark under [begin, end), to follow an error message.
std::string point_at(std::string_view formula, size_t begin, size_t end);

}  // namespace restrap
