#include "statistic/evaluator.hpp"

#include <cmath>

namespace restrap {

Evaluator::Evaluator(const Plan& plan, bool errors) : has_errors_(errors) {
  for (const Part& part : plan.parts()) {
    Inputs& inputs = inputs_.emplace_back();
    for (size_t index = 0; index < part.size(); ++index) {
      inputs.leaves.push_back(part.term(index).node);
    }
  }
  Graph graph = plan.graph();
  const Term root{&graph, plan.root().node};
  value_ = root.node;
  deviation_ = graph.split(root).first.node;
  error_ = errors ? standard_error(graph, root).node : root.node;
  compile(graph);
}

Term Evaluator::standard_error(Graph& graph, Term root) {
  const std::vector<Term> slopes = graph.derivatives(root);
  // The slopes are divided by their total size, so that their squares neither overflow nor vanish.
  Term size = graph.constant(0);
  for (Inputs& inputs : inputs_) {
    for (const uint32_t leaf : inputs.leaves) {
      const Term slope = leaf < slopes.size() ? slopes[leaf] : graph.constant(0);
      inputs.slopes.push_back(slope.node);
      size = size + abs(slope);
    }
  }
  Term squares = graph.constant(0);
  Term products = graph.constant(0);
  for (Inputs& inputs : inputs_) {
    const auto share = [&](size_t leaf) { return Term{&graph, inputs.slopes[leaf]} / size; };
    for (size_t a = 0; a < inputs.leaves.size(); ++a) {
      for (size_t b = 0; b <= a; ++b) {
        const Term covariance = graph.input();
        inputs.covariances.push_back(covariance.node);
        Term& sum = a == b ? squares : products;
        sum = sum + share(a) * share(b) * covariance;
      }
    }
  }
  return size * sqrt(excess(squares, -2.0 * products));
}

void Evaluator::compile(const Graph& graph) {
  using Kind = Graph::Node::Kind;
  const auto nodes = graph.nodes();
  std::vector<bool> needed(nodes.size());
  needed[value_] = needed[error_] = true;
  for (size_t index = nodes.size(); index-- > 0;) {
    const Graph::Node& node = nodes[index];
    if (needed[index] && node.kind == Kind::operation) needed[node.a] = needed[node.b] = true;
  }
  slots_.resize(nodes.size());
  for (uint32_t index = 0; index < nodes.size(); ++index) {
    const Graph::Node& node = nodes[index];
    if (node.kind == Kind::constant) slots_[index].fill(node.value);
    if (needed[index] && node.kind == Kind::operation) {
      steps_.push_back({node.op, node.a, node.b, index});
    }
  }
}

void Evaluator::run(size_t lanes) {
  for (const Step& step : steps_) {
    apply(step.op, slots_[step.a].data(), slots_[step.b].data(), slots_[step.out].data(), lanes);
  }
  if (!has_errors_) return;
  // A constant resample can have infinite slopes, as sd has, but it has no spread.
  for (double& error : slots_[error_]) error = std::isnan(error) ? 0 : error;
}

}  // namespace restrap
