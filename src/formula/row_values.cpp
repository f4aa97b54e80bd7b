#include "formula/row_values.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "support/decimals.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

using Kind = Syntax::Kind;

bool tests_equality(const Syntax& node) {
  return node.kind == Kind::operation && (node.op == Op::equal || node.op == Op::not_equal);
}

// A column against a text, or against another column, either of which may hold text.
bool may_compare_text(const Syntax& node) {
  const auto is_word = [](const Syntax& side) {
    return side.kind == Kind::name || side.kind == Kind::text;
  };
  return tests_equality(node) && std::ranges::all_of(node.children, is_word) &&
         (node.children[0].kind == Kind::name || node.children[1].kind == Kind::name);
}

bool compares_text(const Syntax& node, const Table& table) {
  return may_compare_text(node) && std::ranges::any_of(node.children, [&](const Syntax& side) {
           return side.kind == Kind::text || !table.column(side.text).has_number;
         });
}

Values compare_text(const Syntax& node, const Table& table, std::vector<std::string>& unmatched) {
  const bool column_first = node.children[0].kind == Kind::name;
  const Syntax& column = node.children[column_first ? 0 : 1];
  const Syntax& other = node.children[column_first ? 1 : 0];
  const Labels& labels = table.labels(column.text);

  std::vector<double> holds(table.rows());
  const auto compare = [&](auto code_in_row) {
    for (size_t row = 0; row < holds.size(); ++row) {
      const bool equal =
          labels.codes[row] != Labels::kMissing && labels.codes[row] == code_in_row(row);
      holds[row] = equal == (node.op == Op::equal) ? 1 : 0;
    }
  };
  if (other.kind == Kind::text) {
    const auto level = find_name(labels.levels, other.text);
    if (!level) {
      unmatched.push_back(fmt::format(
          "No row of column {} is {}.{} Its values are: {}.", in_quotes(column.text),
          in_quotes(other.text), did_you_mean(labels.levels, other.text), listed(labels.levels)));
    }
    compare([&](size_t) { return level.value_or(Labels::kMissing); });
    return holds;
  }
  std::unordered_map<std::string_view, uint32_t> codes;
  for (const std::string& level : labels.levels) codes.emplace(level, codes.size());
  const Labels& others = table.labels(other.text);
  compare([&](size_t row) {
    if (others.codes[row] == Labels::kMissing) return Labels::kMissing;
    const auto found = codes.find(others.levels[others.codes[row]]);
    return found == codes.end() ? Labels::kMissing : found->second;
  });
  return holds;
}

void round_as_typed(Op op, const Values& left, const Values& right, std::vector<double>& result) {
  if (op != Op::add && op != Op::subtract && op != Op::multiply) return;
  const auto left_factor = decimal_factor(left);
  const auto right_factor = left_factor ? decimal_factor(right) : std::nullopt;
  if (!left_factor || !right_factor) return;
  const double factor =
      op == Op::multiply ? *left_factor * *right_factor : std::max(*left_factor, *right_factor);
  if (factor > 1e22) return;  // larger powers of ten are not exact
  for (size_t row = 0; row < result.size(); ++row) {
    const double size =
        op == Op::multiply ? std::abs(result[row]) : std::abs(left[row]) + std::abs(right[row]);
    if (size * factor <= kLargestTypedInteger) {
      result[row] = nearest_whole(result[row] * factor) / factor;
    }
  }
}

}  // namespace

void request_columns(const Syntax& expression, std::string_view formula, Request& request) {
  const auto use = [&](const Syntax& name, Request::View view) {
    request.uses.push_back({name.text, view, point_at(formula, name.begin, name.end)});
  };
  if (expression.kind == Kind::name) use(expression, Request::View::numbers);
  if (expression.kind == Kind::text) {
    fail(
        "Text can only be compared with a column, by == or !=. For a column's name, use "
        "backticks.{}",
        point_at(formula, expression.begin, expression.end));
  }
  for (const Syntax& child : expression.children) {
    if (!may_compare_text(expression)) {
      request_columns(child, formula, request);
    } else if (child.kind == Kind::name) {
      use(child, Request::View::numbers);
      if (&child == &expression.children.back() && expression.children[0].kind == Kind::name) {
        request.uses.back().where.insert(
            0, fmt::format(" If it is a text, put it in quotes: \"{}\".", printable(child.text)));
      }
      use(child, Request::View::labels);
    }
  }
}

void mark_missing(const Syntax& expression, const Table& table, MissingRows& missing) {
  if (expression.kind == Kind::name) missing.add(table.numbers(expression.text));
  for (const Syntax& child : expression.children) {
    if (!compares_text(expression, table)) {
      mark_missing(child, table, missing);
    } else if (child.kind == Kind::name) {
      missing.add(table.labels(child.text));
    }
  }
}

Values row_values(const Syntax& expression, const Table& table,
                  std::vector<std::string>& unmatched) {
  if (expression.kind == Kind::number) return std::vector(table.rows(), expression.number);
  if (expression.kind == Kind::name) return table.numbers(expression.text);
  if (compares_text(expression, table)) return compare_text(expression, table, unmatched);

  const Values left = row_values(expression.children[0], table, unmatched);
  const Values right =
      expression.children.size() > 1 ? row_values(expression.children[1], table, unmatched) : left;
  std::vector<double> result(table.rows());
  apply(expression.op, left.data(), right.data(), result.data(), result.size());
  round_as_typed(expression.op, left, right, result);
  return result;
}

}  // namespace restrap
