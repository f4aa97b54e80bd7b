#include "data/formula/syntax.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/support/precision.hpp"
#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using Kind = Syntax::Kind;

constexpr std::array<std::pair<std::string_view, Op>, 4> kFunctions = {
    {{"log", Op::log}, {"exp", Op::exp}, {"sqrt", Op::sqrt}, {"abs", Op::abs}}};

struct Infix {
  std::string_view symbol;
  Op op;
  int binding;
  bool swapped = false;
};

constexpr int kComparison = 1;
constexpr int kSign = 4;
constexpr int kPower = 5;
// A symbol stands before any that it starts with.
constexpr std::array<Infix, 12> kInfixes = {{{"==", Op::equal, kComparison},
                                             {"!=", Op::not_equal, kComparison},
                                             {"<=", Op::less_equal, kComparison},
                                             {">=", Op::less_equal, kComparison, true},
                                             {"<", Op::less, kComparison},
                                             {">", Op::less, kComparison, true},
                                             {"+", Op::add, 2},
                                             {"-", Op::subtract, 2},
                                             {"**", Op::power, kPower},
                                             {"*", Op::multiply, 3},
                                             {"/", Op::divide, 3},
                                             {"^", Op::power, kPower}}};

bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool continues_name(char c) { return starts_name(c) || is_digit(c) || c == '.'; }

// Precedence climbing.
class Parser {
 public:
  Parser(std::string_view formula, size_t start) : formula_(formula), at_(start) {}

  Syntax whole() {
    Syntax parsed = expression(kComparison);
    if (at_ < formula_.size()) unexpected("an operator");
    return parsed;
  }

 private:
  char peek() {
    at_ = std::min(formula_.size(), formula_.find_first_not_of(" \t\r\n", at_));
    return at_ < formula_.size() ? formula_[at_] : '\0';
  }

  bool take(char symbol) {
    const bool found = peek() == symbol;
    at_ += found ? 1 : 0;
    return found;
  }

  [[noreturn]] void unexpected(std::string_view wanted) {
    const char next = peek();
    const char* hint = "";
    if (next == '=') hint = " To compare, write ==.";
    if (next == ',' && depth_ == 0) hint = " Give each statistic a ⟦stat⟧ of its own.";
    if (continues_name(next)) hint = " Put backticks around a name with spaces or symbols in it.";
    fail("The formula {} where {} should be.{}{}",
         at_ < formula_.size() ? "has " + in_quotes(formula_.substr(at_, 12)) : "ends", wanted,
         hint, point_at(formula_, at_, at_ + 1));
  }

  Syntax expression(int weakest) {
    if (++depth_ > kDeepestFormula) {
      fail("The formula is nested more than {} levels deep.", kDeepestFormula);
    }
    peek();
    const size_t begin = at_;
    Syntax left = operand();
    for (bool compared = false; peek() != '\0';) {
      const auto* infix = std::ranges::find_if(kInfixes, [&](const Infix& each) {
        return formula_.substr(at_).starts_with(each.symbol);
      });
      if (infix == kInfixes.end() || infix->binding < weakest) break;
      if (infix->binding == kComparison && std::exchange(compared, true)) {
        fail("Comparisons cannot be chained. Write (a < x) * (x < b).{}",
             point_at(formula_, at_, at_ + infix->symbol.size()));
      }
      at_ += infix->symbol.size();
      Syntax right = expression(infix->binding == kPower ? kPower : infix->binding + 1);
      Syntax joined{.kind = Kind::operation, .begin = begin, .end = at_, .op = infix->op};
      if (infix->swapped) std::swap(left, right);
      joined.children.push_back(std::move(left));
      joined.children.push_back(std::move(right));
      left = std::move(joined);
    }
    --depth_;
    return left;
  }

  Syntax operand() {
    const char next = peek();
    const size_t begin = at_;
    if (take('+')) return expression(kSign);
    if (take('-')) {
      Syntax negated{.kind = Kind::operation, .begin = begin, .op = Op::negate};
      negated.children.push_back(expression(kSign));
      negated.end = at_;
      return negated;
    }
    if (take('(')) {
      Syntax inner = expression(kComparison);
      if (!take(')')) unexpected("')'");
      return inner;
    }
    if (next == '"' || next == '\'' || next == '`') return enclosed(next);
    if (is_digit(next) || next == '.') return number();
    if (starts_name(next)) return name_or_call();
    unexpected("a number, a name or '('");
  }

  Syntax enclosed(char quote) {
    const size_t begin = at_;
    const size_t close = formula_.find(quote, begin + 1);
    if (close == std::string_view::npos) {
      fail("This {} is never closed.{}", quote, point_at(formula_, begin, begin + 1));
    }
    at_ = close + 1;
    return {.kind = quote == '`' ? Kind::name : Kind::text,
            .begin = begin,
            .end = at_,
            .text = std::string(formula_.substr(begin + 1, close - begin - 1))};
  }

  Syntax number() {
    Syntax parsed{.begin = at_};
    const auto result = fast_float::from_chars(formula_.data() + at_,
                                               formula_.data() + formula_.size(), parsed.number);
    if (result.ec != std::errc() || !std::isfinite(parsed.number)) unexpected("a finite number");
    parsed.remainder = remainder_of({formula_.data() + parsed.begin, result.ptr}, parsed.number);
    parsed.end = at_ = result.ptr - formula_.data();
    return parsed;
  }

  Syntax name_or_call() {
    Syntax parsed{.kind = Kind::name, .begin = at_};
    while (at_ < formula_.size() && continues_name(formula_[at_])) parsed.text += formula_[at_++];
    parsed.end = at_;
    if (!take('(')) return parsed;

    parsed.kind = Kind::call;
    if (!take(')')) {
      do {
        parsed.children.push_back(expression(kComparison));
      } while (take(','));
      if (!take(')')) unexpected("')' or ','");
    }
    parsed.end = at_;
    for (const auto& [name, op] : kFunctions) {
      if (!same_ignoring_case(name, parsed.text)) continue;
      if (parsed.children.size() != 1) {
        fail("{} takes one argument.{}", name, point_at(formula_, parsed.begin, parsed.end));
      }
      parsed.kind = Kind::operation;
      parsed.op = op;
    }
    return parsed;
  }

  std::string_view formula_;
  size_t at_;
  size_t depth_ = 0;
};

}  // namespace

bool Syntax::same_as(const Syntax& other) const {
  return kind == other.kind && number == other.number && remainder == other.remainder &&
         text == other.text && op == other.op &&
         std::ranges::equal(children, other.children, &Syntax::same_as);
}

Syntax parse_formula(std::string_view formula, size_t start) {
  if (formula.size() > kLongestFormula) {
    fail("The formula has {} characters; the limit is {}.", formula.size(), kLongestFormula);
  }
  return Parser(formula, start).whole();
}

std::string_view text_in(std::string_view formula, const Syntax& node) {
  return node.kind == Kind::name ? node.text
                                 : trimmed(formula.substr(node.begin, node.end - node.begin));
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const auto& function : kFunctions) names.emplace_back(function.first);
  return names;
}

std::string spelled(std::string_view name) {
  const bool plain =
      !name.empty() && starts_name(name[0]) && std::ranges::all_of(name, continues_name);
  return plain ? std::string(name) : fmt::format("`{}`", name);
}

std::string point_at(std::string_view formula, size_t begin, size_t end) {
  constexpr size_t kContext = 60;
  begin = std::min(begin, formula.size());
  const size_t first = begin > kContext ? begin - kContext : 0;
  const std::string_view shown = formula.substr(first, 2 * kContext);
  const size_t marked = text_width(shown.substr(begin - first, end - begin));
  return fmt::format("\n  {}\n  {}{} at position {}", printable(shown),
                     std::string(text_width(shown.substr(0, begin - first)), ' '),
                     std::string(std::max<size_t>(1, marked), '^'),
                     text_width(formula.substr(0, begin)) + 1);
}

}  // namespace restrap
