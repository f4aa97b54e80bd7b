#pragma once

#include <string>
#include <vector>

#include "data/formula/syntax.hpp"
#include "data/table/table.hpp"

namespace restrap {

/// A column or a row expression whose values name classes.
struct Classes {
  std::vector<std::string> names;  ///< numbers in rising order, and text in byte order
  Values codes;                    ///< each row's place in `names`; NaN where it is missing
  std::vector<double> numbers{};   ///< what the names stand for; empty if they are text
};

/// Whether the expression is just a column that has text in it.
bool is_text_column(const Syntax& expression, const Table& table);

/// `request_columns` and `mark_missing` for an expression that may be a column of text.
void request_classes(const Syntax& expression, std::string_view formula, Request& request);
void mark_missing_classes(const Syntax& expression, const Table& table, MissingRows& missing);

/// The classes among the rows that are not `missing`.
Classes classes_of(const Labels& labels, const MissingRows& missing);
Classes classes_of(const Values& numbers, const MissingRows& missing);

/// The place of the class that `wanted` names. With none wanted, the larger of two numbers, or the
/// word that means yes, or else the later of two. `subject` names the column in an error.
size_t positive_class(const Classes& classes, const std::string& wanted, std::string_view subject);

std::string positive_note(std::string_view subject, std::string_view positive);

/// 1 in the rows of that class, else 0.
Values indicator_of(const Classes& classes, size_t place);

}  // namespace restrap
