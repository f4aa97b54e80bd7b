#include "data/formula/classes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/simd/sort.hpp"
#include "base/support/text.hpp"
#include "data/formula/row_values.hpp"
#include "data/table/column_builder.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

// 1 for a word that names the event, -1 for one that names its absence, and otherwise 0.
int leaning_of(std::string_view word) {
  constexpr std::array kYes = {"yes",  "y",       "true",  "positive", "pos",       "+",
                               "case", "disease", "tumor", "tumour",   "malignant", "cancer",
                               "sick", "ill",     "spam",  "fraud",    "present",   "abnormal"};
  constexpr std::array kNo = {"no",      "n",      "false",  "negative", "neg",  "-",
                              "control", "normal", "benign", "healthy",  "none", "absent"};
  const auto is_word = [&](const char* known) { return same_ignoring_case(known, word); };
  return std::ranges::any_of(kYes, is_word) ? 1 : (std::ranges::any_of(kNo, is_word) ? -1 : 0);
}

bool has_zeros_and_ones_only(const Values& numbers) {
  size_t ones = 0;
  size_t zeros = 0;
  for (const double number : numbers) {
    ones += number == 1 ? 1 : 0;
    zeros += number == 0 ? 1 : 0;
  }
  return ones > 0 && zeros > 0 && ones + zeros == numbers.size();
}

}  // namespace

bool is_text_column(const Syntax& expression, const Table& table) {
  return expression.kind == Syntax::Kind::name && table.column(expression.text).first_text;
}

void request_classes(const Syntax& expression, std::string_view formula, Request& request) {
  request_columns(expression, formula, request);
  if (expression.kind == Syntax::Kind::name) request.uses.back().view = Request::View::either;
}

void mark_missing_classes(const Syntax& expression, const Table& table, MissingRows& missing) {
  if (is_text_column(expression, table)) {
    missing.add(table.labels(expression.text));
  } else {
    mark_missing(expression, table, missing);
  }
}

Classes classes_of(const Labels& labels, const MissingRows& missing) {
  std::vector<bool> is_seen(labels.levels.size());
  for (size_t row = 0; row < labels.codes.size(); ++row) {
    if (!missing.has(row)) is_seen[labels.codes[row]] = true;
  }
  std::vector<size_t> order(is_seen.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) { return labels.levels[a] < labels.levels[b]; });
  Classes classes;
  std::vector<double> places(order.size());
  for (const size_t level : order) {
    places[level] = static_cast<double>(classes.names.size());
    if (is_seen[level]) classes.names.push_back(labels.levels[level]);
  }
  std::vector<double> codes(labels.codes.size());
  for (size_t row = 0; row < codes.size(); ++row) {
    codes[row] = missing.has(row) ? kNaN : places[labels.codes[row]];
  }
  classes.codes = std::move(codes);
  return classes;
}

Classes classes_of(const Values& numbers, const MissingRows& missing) {
  if (!missing.any() && has_zeros_and_ones_only(numbers)) return {{"0", "1"}, numbers, {0, 1}};
  Classes classes;
  std::vector<double>& distinct = classes.numbers;
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (!missing.has(row) && !std::isnan(numbers[row])) distinct.push_back(numbers[row]);
  }
  sort_values(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  for (const double number : distinct) classes.names.push_back(fmt::format("{}", number));
  std::vector<double> codes(numbers.size(), kNaN);
  for (size_t row = 0; row < codes.size(); ++row) {
    if (missing.has(row) || std::isnan(numbers[row])) continue;
    const auto found = std::ranges::lower_bound(distinct, numbers[row]);
    codes[row] = static_cast<double>(found - distinct.begin());
  }
  classes.codes = std::move(codes);
  return classes;
}

size_t positive_class(const Classes& classes, const std::string& wanted, std::string_view subject) {
  const std::vector<std::string>& names = classes.names;
  if (!wanted.empty()) {
    if (const auto found = find_name(names, wanted)) return *found;
    const auto number = std::ranges::find(classes.numbers, parse_cell(wanted).value_or(kNaN));
    if (number != classes.numbers.end()) return number - classes.numbers.begin();
    fail("⟦positive⟧ is {}, but {} has no such class.{} Its classes are: {}.", in_quotes(wanted),
         in_quotes(subject), did_you_mean(names, wanted), listed(names));
  }
  if (names.size() < 2) {
    fail("{} has only one class, {}, so there is nothing to tell apart.", in_quotes(subject),
         listed(names));
  }
  if (names.size() > 2) {
    fail("{} has {} classes, not two: {}. For one against the rest, name it with ⟦positive⟧.",
         in_quotes(subject), with_commas(static_cast<double>(names.size())), listed(names));
  }
  return leaning_of(names[0]) > leaning_of(names[1]) ? 0 : 1;
}

std::string positive_note(std::string_view subject, std::string_view positive) {
  return fmt::format("The positive class of {} is {}.", in_quotes(subject), in_quotes(positive));
}

Values indicator_of(const Classes& classes, size_t place) {
  if (classes.names.size() == 2 && place == 1) return classes.codes;
  std::vector<double> marks(classes.codes.size());
  for (size_t row = 0; row < marks.size(); ++row) {
    marks[row] = classes.codes[row] == static_cast<double>(place) ? 1 : 0;
  }
  return marks;
}

}  // namespace restrap
