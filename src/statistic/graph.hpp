#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/simd/arithmetic.hpp"

namespace restrap {

class Graph;

/// A quantity in a graph. Arithmetic on terms adds to that graph.
struct Term {
  Graph* graph;
  uint32_t node;
};

/// Arithmetic on inputs, with constants folded and equal steps shared.
///
/// An added constant is kept outermost, so (a + c) - (b + d) becomes (a - b) + (c - d). Data far
/// from zero then loses nothing in a difference.
class Graph {
 public:
  struct Node {
    enum class Kind : uint8_t { constant, input, operation };
    Kind kind;
    Op op = Op::add;
    uint32_t a = 0;
    uint32_t b = 0;
    double value = 0;
  };

  Term constant(double value);
  Term input();
  Term make(Op op, Term a, Term b);
  std::span<const Node> nodes() const { return nodes_; }

  /// The term less its added constant, and that constant.
  std::pair<Term, double> split(Term term);
  /// The derivative of `of` by each node up to it.
  std::vector<Term> derivatives(Term of);

 private:
  Term add(const Node& node);
  /// The entry of `known_` that has this node, or the empty one where it belongs.
  uint32_t& entry_for(const Node& node);
  Term operation(Op op, Term a, Term b);
  bool is(Term term, double value) const;

  std::vector<Node> nodes_;
  std::vector<uint32_t> known_;  ///< a hash table of 1 + each node's place, which is cheap to copy
};

/// A term or a plain number.
struct Operand {
  Operand(Term of) : term(of) {}
  Operand(double constant) : number(constant) {}
  Term term{};
  double number = 0;
};

/// At least one operand is a term.
Term combine(Op op, Operand a, Operand b);

inline Term operator+(Operand a, Operand b) { return combine(Op::add, a, b); }
inline Term operator-(Operand a, Operand b) { return combine(Op::subtract, a, b); }
inline Term operator*(Operand a, Operand b) { return combine(Op::multiply, a, b); }
inline Term operator/(Operand a, Operand b) { return combine(Op::divide, a, b); }
inline Term quotient(Operand a, Operand b) { return combine(Op::quotient, a, b); }
inline Term operator-(Term a) { return combine(Op::negate, a, a); }
inline Term sqrt(Term a) { return combine(Op::sqrt, a, a); }
inline Term exp(Term a) { return combine(Op::exp, a, a); }
inline Term log(Term a) { return combine(Op::log, a, a); }
inline Term abs(Term a) { return combine(Op::abs, a, a); }
inline Term excess(Term whole, Term part) { return combine(Op::excess, whole, part); }
inline Term within_one(Term a) { return combine(Op::within_one, a, a); }

}  // namespace restrap
