#include "data/formula/model_formula.hpp"

#include <algorithm>
#include <bit>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using Factor = ModelFormula::Factor;
using Product = ModelFormula::Product;

// The parts of `text` between the `symbols` that stand outside any brackets or quotes.
std::vector<std::string_view> split_outside(std::string_view text, std::string_view symbols) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '"' || next == '\'' || next == '`') {
      at = std::min(text.find(next, at + 1), text.size());
      continue;
    }
    depth += (next == '(' ? 1 : 0) - (next == ')' ? 1 : 0);
    if (depth != 0 || symbols.find(next) == std::string_view::npos) continue;
    parts.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

void check_no_calls(const Syntax& node, std::string_view formula) {
  if (node.kind == Syntax::Kind::call) {
    fail("A model has no function {}. It has {}, I for arithmetic and factor for a category.{}",
         in_quotes(node.text), listed(function_names()), point_at(formula, node.begin, node.end));
  }
  for (const Syntax& child : node.children) check_no_calls(child, formula);
}

Factor factor_of(std::string_view formula, std::string_view part) {
  const auto begin = static_cast<size_t>(part.data() - formula.data());
  Factor factor{parse_formula(formula.substr(0, begin + part.size()), begin), {}};
  Syntax& node = factor.expression;
  factor.name = node.kind == Syntax::Kind::name ? node.text : trimmed(part);
  if (node.kind == Syntax::Kind::call && node.children.size() == 1) {
    factor.is_category = node.text == "factor" || node.text == "C";
    if (factor.is_category || node.text == "I") {
      node = Syntax(node.children[0]);
      factor.name = text_in(formula, node);
    }
  }
  check_no_calls(node, formula);
  return factor;
}

// a*b is a + b + a:b.
std::vector<Product> products_of(std::string_view formula, std::string_view term) {
  constexpr size_t kMostCrossed = 8;
  if (trimmed(term).starts_with('(')) {
    fail("Terms cannot be grouped in brackets: write each out. For arithmetic, write I{}.",
         printable(trimmed(term)));
  }
  std::vector<Product> crossed;
  for (const std::string_view side : split_outside(term, "*")) {
    Product& product = crossed.emplace_back();
    for (const std::string_view part : split_outside(side, ":")) {
      product.push_back(factor_of(formula, part));
    }
  }
  if (crossed.size() > kMostCrossed) fail("A term can cross at most {} factors.", kMostCrossed);
  std::vector<Product> products;
  for (int size = 1; size <= static_cast<int>(crossed.size()); ++size) {
    for (unsigned subset = 1; subset < 1U << crossed.size(); ++subset) {
      if (std::popcount(subset) != size) continue;
      Product& product = products.emplace_back();
      for (size_t i = 0; i < crossed.size(); ++i) {
        if ((subset >> i & 1U) != 0)
          product.insert(product.end(), crossed[i].begin(), crossed[i].end());
      }
    }
  }
  return products;
}

}  // namespace

ModelFormula::ModelFormula(std::string formula) : text(std::move(formula)) {
  const auto sides = split_outside(text, "~");
  if (sides.size() != 2) {
    fail("The model {} needs one ~ between the response and the features, as in 'y ~ a + b'.",
         in_quotes(text));
  }
  response = factor_of(text, sides[0]);
  for (const std::string_view term : split_outside(sides[1], "+-")) {
    const bool is_removed = text[term.data() - text.data() - 1] == '-';
    const std::string_view word = trimmed(term);
    if (word == "0" || (word == "1" && is_removed)) {
      fail("A model always has an intercept, so it cannot have 0 or -1 as a term.");
    }
    if (word == "1") continue;
    if (is_removed) {
      removed.push_back(factor_of(text, term));
    } else if (word == ".") {
      terms.emplace_back();
    } else {
      for (Product& product : products_of(text, term)) terms.push_back(std::move(product));
    }
  }
  for (const Factor& factor : removed) {
    if (has_dot() && factor.expression.kind == Syntax::Kind::name) continue;
    fail(
        "A minus takes a column out of the dot, as in 'y ~ . - id'. For arithmetic, write "
        "I(a - b).{}",
        point_at(text, factor.expression.begin, factor.expression.end));
  }
}

bool ModelFormula::has_dot() const { return std::ranges::any_of(terms, &Product::empty); }

}  // namespace restrap
