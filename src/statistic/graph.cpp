#include "statistic/graph.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace restrap {
namespace {

using NodeKind = Graph::Node::Kind;

// How a result changes with each of its two arguments.
std::pair<Operand, Operand> partials(Op op, Term a, Term b, Term result) {
  switch (op) {
    case Op::add:
      return {1.0, 1.0};
    case Op::subtract:
    case Op::excess:
      return {1.0, -1.0};
    case Op::multiply:
      return {b, a};
    case Op::divide:
    case Op::quotient:
      return {1.0 / b, -result / b};
    case Op::power:
      return {b * combine(Op::power, a, b - 1.0), result * log(a)};
    case Op::negate:
      return {-1.0, 0.0};
    case Op::within_one:
      return {combine(Op::less, abs(result), 1.0), 0.0};
    case Op::log:
      return {1.0 / a, 0.0};
    case Op::exp:
      return {result, 0.0};
    case Op::sqrt: {  // taken as flat at 0, so that one constant group leaves the other's spread
      const Term is_zero = combine(Op::equal, result, 0.0);
      return {(0.5 - 0.5 * is_zero) / (result + is_zero), 0.0};
    }
    case Op::abs:
      return {1.0 - 2.0 * combine(Op::less, a, 0.0), 0.0};
    default:  // comparisons are flat
      return {0.0, 0.0};
  }
}

}  // namespace

uint32_t& Graph::entry_for(const Node& node) {
  const auto words = [](const Node& of) {
    return std::array{static_cast<uint64_t>(of.kind) << 8U | static_cast<uint64_t>(of.op),
                      uint64_t{of.a} << 32U | of.b, std::bit_cast<uint64_t>(of.value)};
  };
  uint64_t hash = 0;
  for (const uint64_t word : words(node)) hash = std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29);
  for (;; ++hash) {
    uint32_t& entry = known_[hash & (known_.size() - 1)];
    if (entry == 0 || words(nodes_[entry - 1]) == words(node)) return entry;
  }
}

Term Graph::add(const Node& node) {
  if (2 * nodes_.size() >= known_.size()) {
    known_.assign(std::max<size_t>(128, 4 * known_.size()), 0);
    for (uint32_t index = 0; index < nodes_.size(); ++index) entry_for(nodes_[index]) = index + 1;
  }
  uint32_t& entry = entry_for(node);
  if (entry == 0) {
    nodes_.push_back(node);
    entry = nodes_.size();
  }
  return {this, entry - 1};
}

Term Graph::constant(double value) { return add({.kind = NodeKind::constant, .value = value}); }

Term Graph::input() {
  return add({.kind = NodeKind::input, .a = static_cast<uint32_t>(nodes_.size())});
}

bool Graph::is(Term term, double value) const {
  return nodes_[term.node].kind == NodeKind::constant && nodes_[term.node].value == value;
}

std::pair<Term, double> Graph::split(Term term) {
  const Node node = nodes_[term.node];
  if (node.kind == NodeKind::constant) return {constant(0), node.value};
  if (node.kind == NodeKind::operation && node.op == Op::add &&
      nodes_[node.b].kind == NodeKind::constant) {
    return {{this, node.a}, nodes_[node.b].value};
  }
  return {term, 0};
}

Term Graph::operation(Op op, Term a, Term b) {
  if (nodes_[a.node].kind == NodeKind::constant && nodes_[b.node].kind == NodeKind::constant) {
    return constant(apply(op, nodes_[a.node].value, nodes_[b.node].value));
  }
  if ((op == Op::add && is(a, 0)) || (op == Op::multiply && is(a, 1))) return b;
  if ((op == Op::add || op == Op::subtract) && is(b, 0)) return a;
  if ((op == Op::multiply || op == Op::divide) && is(b, 1)) return a;
  return add({.kind = NodeKind::operation, .op = op, .a = a.node, .b = b.node});
}

Term Graph::make(Op op, Term a, Term b) {
  if (op == Op::multiply && nodes_[a.node].kind == NodeKind::constant) std::swap(a, b);
  if (op == Op::quotient && nodes_[b.node].kind == NodeKind::constant) op = Op::divide;
  const bool adds = op == Op::add || op == Op::subtract;
  const bool scales = op == Op::negate || ((op == Op::multiply || op == Op::divide) &&
                                           nodes_[b.node].kind == NodeKind::constant && !is(b, 0));
  if (!adds && !scales) return operation(op, a, b);
  const auto [left, left_offset] = split(a);
  const auto [right, right_offset] = split(b);
  const Term varying = operation(op, left, op == Op::negate ? left : (adds ? right : b));
  return operation(Op::add, varying, constant(apply(op, left_offset, right_offset)));
}

// Reverse-mode differentiation, written into the graph so that it runs on whole batches too.
std::vector<Term> Graph::derivatives(Term of) {
  std::vector<Term> slopes(of.node + 1, constant(0));
  slopes[of.node] = constant(1);
  for (uint32_t index = of.node + 1; index-- > 0;) {
    const Node node = nodes_[index];
    if (node.kind != NodeKind::operation || is(slopes[index], 0)) continue;
    const auto [by_a, by_b] = partials(node.op, {this, node.a}, {this, node.b}, {this, index});
    for (const auto& [argument, partial] : {std::pair(node.a, by_a), std::pair(node.b, by_b)}) {
      if (partial.term.graph == nullptr && partial.number == 0) continue;
      slopes[argument] = slopes[argument] + slopes[index] * partial;
    }
  }
  return slopes;
}

Term combine(Op op, Operand a, Operand b) {
  Graph& graph = a.term.graph != nullptr ? *a.term.graph : *b.term.graph;
  const Term left = a.term.graph != nullptr ? a.term : graph.constant(a.number);
  const Term right = b.term.graph != nullptr ? b.term : graph.constant(b.number);
  return graph.make(op, left, right);
}

}  // namespace restrap
