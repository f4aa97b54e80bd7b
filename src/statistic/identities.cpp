#include "statistic/identities.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace restrap {
namespace {

using Kind = Syntax::Kind;

// An aggregate that no identity takes apart: the first row of the catalogue with its function, its
// columns and its parameter.
using Atom = std::tuple<const Aggregate*, std::vector<size_t>, double>;
using Powers = std::map<Atom, double>;
// The coefficient of each product of powers.
using Polynomial = std::map<Powers, double>;
using Expanded = std::optional<Polynomial>;

constexpr size_t kMostTerms = 64;

Polynomial constant(double value) {
  return value == 0 ? Polynomial() : Polynomial{{Powers(), value}};
}

template <class Key>
void add_to(std::map<Key, double>& entries, const Key& key, double amount) {
  if ((entries[key] += amount) == 0) entries.erase(key);
}

Expanded product(const Polynomial& a, const Polynomial& b) {
  if (a.size() * b.size() > kMostTerms) return std::nullopt;
  Polynomial all;
  for (const auto& [left, left_factor] : a) {
    for (const auto& [right, right_factor] : b) {
      Powers both = left;
      for (const auto& [atom, exponent] : right) add_to(both, atom, exponent);
      add_to(all, both, left_factor * right_factor);
    }
  }
  return all;
}

// The root of a square is not the number itself, unless that cannot be negative.
Expanded power(const Polynomial& base, double exponent) {
  if (base.size() != 1 || exponent == 0) return std::nullopt;
  Powers powers = base.begin()->first;
  for (auto& [atom, own] : powers) {
    if (exponent != std::floor(exponent) && std::get<0>(atom)->traits.range.lowest < 0)
      return std::nullopt;
    own *= exponent;
  }
  return Polynomial{{powers, std::pow(base.begin()->second, exponent)}};
}

Expanded operate(Op op, Polynomial a, const Polynomial& b) {
  if (op == Op::add || op == Op::subtract) {
    for (const auto& [powers, factor] : b) add_to(a, powers, op == Op::add ? factor : -factor);
    return a;
  }
  if (op == Op::negate) return product(a, constant(-1));
  if (op == Op::multiply) return product(a, b);
  if (op == Op::sqrt) return power(a, 0.5);
  if (op == Op::power && b.size() == 1 && b.contains({})) return power(a, b.at({}));
  const Expanded inverse = op == Op::divide ? power(b, -1) : std::nullopt;
  return inverse ? product(a, *inverse) : std::nullopt;
}

Expanded expand(const AggregateCall& call);

template <class CallAt>
Expanded expand(const Syntax& node, const CallAt& call_at) {
  if (node.kind == Kind::number) return constant(node.number);
  if (node.kind != Kind::operation) return expand(call_at(node));
  const Expanded a = expand(node.children.front(), call_at);
  const Expanded b = node.children.size() > 1 ? expand(node.children.back(), call_at) : a;
  return a && b ? operate(node.op, *a, *b) : std::nullopt;
}

// A call in an identity, whose x and y are the columns of `whole`.
AggregateCall part_of(const AggregateCall& whole, const Syntax& node) {
  AggregateCall part{&*std::ranges::find(catalogue(), node.text, &Aggregate::name), {}, 0};
  for (const Syntax& child : node.children) {
    if (child.kind == Kind::number) part.parameter = child.number;
    if (child.kind == Kind::name) part.columns.push_back(whole.columns[child.text == "x" ? 0 : 1]);
  }
  return part;
}

Expanded expand(const AggregateCall& call) {
  const Aggregate* aggregate = call.aggregate;
  if (!aggregate->identity.empty()) {
    return expand(parse_formula(aggregate->identity),
                  [&](const Syntax& node) { return part_of(call, node); });
  }
  std::vector<size_t> columns = call.columns;
  if (aggregate->build == aggregates::count) columns.clear();
  if (aggregate->traits.kind == Traits::Kind::covariance) std::ranges::sort(columns);
  if (aggregate->metric == nullptr)
    aggregate = &*std::ranges::find(catalogue(), aggregate->build, &Aggregate::build);
  return Polynomial{{Powers{{Atom(aggregate, columns, call.parameter), 1}}, 1}};
}

// By how much to multiply the call to get the polynomial.
std::optional<double> multiple_of(const AggregateCall& call, const Polynomial& wanted) {
  const Polynomial own = expand(call).value_or(Polynomial());
  if (own.size() != wanted.size()) return std::nullopt;
  const double scale = wanted.begin()->second / own.begin()->second;
  const bool is_same = std::ranges::equal(own, wanted, [&](const auto& a, const auto& b) {
    return a.first == b.first && a.second * scale == b.second;
  });
  return is_same && std::isfinite(scale) ? std::optional(scale) : std::nullopt;
}

// The calls themselves, and each aggregate that needs no parameter on the columns that they use.
std::vector<AggregateCall> candidates(std::span<const AggregateCall> calls) {
  std::vector<AggregateCall> all(calls.begin(), calls.end());
  std::vector<std::vector<size_t>> columns;
  for (const AggregateCall& call : calls) {
    if (call.aggregate->metric != nullptr) continue;
    columns.push_back(call.columns);
    if (call.columns.size() == 2) columns.push_back({call.columns[1], call.columns[0]});
  }
  for (const Aggregate& aggregate : catalogue()) {
    if (aggregate.parameter != nullptr || aggregate.metric != nullptr) continue;
    for (const std::vector<size_t>& some : columns) {
      if (some.size() == aggregate.columns.size())
        all.push_back({&aggregate, some, aggregate.fixed_parameter});
    }
  }
  return all;
}

}  // namespace

std::optional<LinearForm> linear_form(const Syntax& formula, std::span<const AggregateCall> calls) {
  if (calls.size() > kMostTerms) return std::nullopt;
  Expanded whole =
      expand(formula, [&](const Syntax& node) { return calls[static_cast<size_t>(node.number)]; });
  if (!whole) return std::nullopt;
  LinearForm form{{}, (*whole)[{}]};
  whole->erase(Powers());
  if (whole->empty() || !std::isfinite(form.offset)) return std::nullopt;
  const std::vector<AggregateCall> known = candidates(calls);
  for (const AggregateCall& call : known) {
    if (const auto scale = multiple_of(call, *whole))
      return LinearForm{{{*scale, call}}, form.offset};
  }
  for (const AggregateCall& call : known) {
    if (call.aggregate->build != aggregates::mean) continue;
    const auto term = whole->find(expand(call)->begin()->first);
    if (term == whole->end() || !std::isfinite(term->second)) continue;
    form.terms.emplace_back(term->second, call);
    whole->erase(term);
  }
  return whole->empty() ? std::optional(form) : std::nullopt;
}

}  // namespace restrap
