#include "data/formula/row_values.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/support/decimals.hpp"
#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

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

Values compare_text(const Syntax& node, const Table& table, std::vector<Warning>& warnings) {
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
      warnings.push_back(
          {"unmatched",
           fmt::format("No row of column {} is {}.{} Its values are: {}.", in_quotes(column.text),
                       in_quotes(other.text), did_you_mean(labels.levels, other.text),
                       listed(labels.levels))});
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

// The precision in which NumPy would work the expression out. A constant has none of its own.
int bits_of(const Syntax& node, const Table& table) {
  if (node.kind == Kind::name) return table.column(node.text).bits;
  int bits = 0;
  if (node.is_comparison()) return bits;
  for (const Syntax& child : node.children) bits = std::max(bits, bits_of(child, table));
  return bits;
}

// Values, and what each lacks of a long whole number.
struct Exact {
  Values values;
  Values remainders{};   ///< empty if they are all 0
  std::string column{};  ///< that they came from

  double remainder(size_t row) const { return remainders.empty() ? 0 : remainders[row]; }
};

// Knuth's two-sum: the rounded sum, and what the rounding took.
std::pair<double, double> two_sum(double a, double b) {
  const double sum = a + b;
  const double of_b = sum - a;
  return {sum, (a - (sum - of_b)) + (b - of_b)};
}

Exact exact_sum(const Exact& left, double sign, const Exact& right) {
  std::vector<double> values(left.values.size());
  std::vector<double> remainders(values.size());
  bool is_whole = true;
  for (size_t row = 0; row < values.size(); ++row) {
    const auto [sum, lost] = two_sum(left.values[row], sign * right.values[row]);
    const auto [value, remainder] =
        two_sum(sum, lost + left.remainder(row) + sign * right.remainder(row));
    values[row] = value;
    if (std::abs(value) >= kFirstInexactWhole) remainders[row] = remainder;
    is_whole = is_whole && remainders[row] == 0;
  }
  if (is_whole) return {std::move(values)};
  return {std::move(values), std::move(remainders),
          left.column.empty() ? right.column : left.column};
}

class RowEvaluator {
 public:
  RowEvaluator(const Table& table, std::vector<Warning>& warnings)
      : table_(table), warnings_(warnings) {}

  // `bits` is less than a double's within a comparison of floats.
  Exact evaluate(const Syntax& node, int bits) const {
    if (node.kind == Kind::name) {
      return {table_.numbers(node.text), table_.column(node.text).remainders, node.text};
    }
    if (compares_text(node, table_)) return {compare_text(node, table_, warnings_)};
    Exact made = node.kind == Kind::number ? constant(node) : operate(node, bits);
    if (bits == kDoubleBits) return made;
    std::vector<double> values(table_.rows());
    std::ranges::transform(made.values, values.begin(),
                           [bits](double value) { return rounded_to_bits(value, bits); });
    return {std::move(values)};
  }

  Values rounded(const Exact& exact) const {
    if (exact.remainders.empty() || exact.column.empty()) return exact.values;
    warnings_.push_back(
        {"rounded",
         fmt::format("Column {0} has whole numbers past 2^53, which were rounded to about "
                     "16 digits. Sums, differences and comparisons within a row are "
                     "exact, so subtract there first, as in mean({1} - start).",
                     in_quotes(exact.column), printable(spelled(exact.column)))});
    return exact.values;
  }

 private:
  Values filled(double value) const { return std::vector(table_.rows(), value); }

  Exact constant(const Syntax& node) const {
    return {filled(node.number), node.remainder != 0 ? filled(node.remainder) : Values()};
  }

  Exact operate(const Syntax& node, int bits) const {
    if (node.is_comparison()) {
      bits = std::max(bits_of(node.children[0], table_), bits_of(node.children[1], table_));
      if (bits == 0) bits = kDoubleBits;
    }
    const Exact left = evaluate(node.children[0], bits);
    const Exact right = node.children.size() > 1 ? evaluate(node.children[1], bits) : left;
    if (!left.remainders.empty() || !right.remainders.empty()) {
      if (node.op == Op::add) return exact_sum(left, 1, right);
      if (node.op == Op::subtract) return exact_sum(left, -1, right);
      if (node.op == Op::negate) return exact_sum({filled(0)}, -1, left);
      if (node.is_comparison())
        return {applied(node.op, exact_sum(left, -1, right).values, filled(0))};
    }
    std::vector<double> result = applied(node.op, rounded(left), rounded(right));
    if (bits == kDoubleBits) round_as_typed(node.op, left.values, right.values, result);
    return {std::move(result)};
  }

  static std::vector<double> applied(Op op, const Values& left, const Values& right) {
    std::vector<double> result(left.size());
    apply(op, left.data(), right.data(), result.data(), result.size());
    return result;
  }

  const Table& table_;
  std::vector<Warning>& warnings_;
};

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

Values row_values(const Syntax& expression, const Table& table, std::vector<Warning>& warnings) {
  const RowEvaluator evaluator(table, warnings);
  return evaluator.rounded(evaluator.evaluate(expression, kDoubleBits));
}

}  // namespace restrap
