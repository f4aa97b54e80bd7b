#include "statistic/plan.hpp"

#include <algorithm>

#include "statistic/leaves/masked_leaf.hpp"
#include "statistic/leaves/quantile_leaf.hpp"
#include "statistic/leaves/stratified_leaf.hpp"
#include "statistic/leaves/sum_leaf.hpp"
#include "statistic/leaves/weighted_quantile.hpp"

namespace restrap {

Part::Part(Sample sample, Graph& graph) : sample_(std::move(sample)), graph_(graph) {
  for (const Values& column : sample_.columns) variables_.emplace_back(column, sample_.design);
}

Leaf::Kind Part::kind() const {
  Leaf::Kind least = Leaf::Kind::smooth;
  for (const auto& each : leaves_) least = std::max(least, each->kind());
  return least;
}

std::vector<const QuantileLeaf*> Part::quantiles_of_one_variable() const {
  auto leaves = leaves_if_all<QuantileLeaf>();
  const auto differs = [&](const QuantileLeaf* leaf) {
    return &leaf->variable() != &leaves[0]->variable();
  };
  if (std::ranges::any_of(leaves, differs)) leaves.clear();
  return leaves;
}

void Part::weigh_by(const Variable& weights) {
  weights_ = &weights;
  has_fractions_ = !is_mask(weights.values());
}

Term Part::sum(std::initializer_list<std::reference_wrapper<const Scaled>> factors) {
  Summand summand;
  for (const Scaled& factor : factors) summand.push_back(factor.values.data());
  if (weights_ != nullptr) summand.push_back(weights_->values().data());
  for (size_t index = 0; index < size(); ++index) {
    const auto* known = dynamic_cast<const SumLeaf*>(&leaf(index));
    if (known != nullptr && std::ranges::is_permutation(known->summand(), summand)) {
      return term(index);
    }
  }
  return keep(std::make_unique<SumLeaf>(std::move(summand)));
}

Term Part::quantile(const Variable& variable, double probability) {
  const double unit = variable.sorted().unit;
  for (size_t index = 0; index < size(); ++index) {
    const auto* known = dynamic_cast<const QuantileLeaf*>(&leaf(index));
    if (known != nullptr && &known->variable() == &variable &&
        known->probability() == probability) {
      return term(index) * unit;
    }
  }
  if (has_fractions_)
    return keep(weighted_quantile(variable, probability, weights_->values())) * unit;
  return add(std::make_unique<QuantileLeaf>(variable, probability)) * unit;
}

Term Part::add(std::unique_ptr<Leaf> leaf) {
  if (weights_ == nullptr) return keep(std::move(leaf));
  if (has_fractions_ && leaf->kind() == Leaf::Kind::opaque)
    return keep(std::make_unique<StratifiedLeaf>(std::move(leaf), weights_->values(), design()));
  return keep(std::make_unique<MaskedLeaf>(std::move(leaf), weights_->values()));
}

Term Part::keep(std::unique_ptr<Leaf> leaf) {
  leaves_.push_back(std::move(leaf));
  return terms_.emplace_back(graph_.input());
}

Term Part::at_full_size(Term total) {
  const auto units = static_cast<double>(design().scheme.subsample > 0 ? design().units()
                                                                       : design().extracted_from);
  if (units == 0) return total;
  if (!design().clustered()) return total * (units / count());
  if (cluster_shares_.values.empty()) {
    std::vector<double> shares;
    for (const Range rows : design().clusters) {
      shares.resize(rows.end, 1 / static_cast<double>(rows.size()));
    }
    cluster_shares_ = {std::move(shares), 0, 1};
  }
  return total * (units / sum({cluster_shares_}));
}

Plan::Plan(std::vector<Sample> samples, Recipe recipe) : recipe_(std::move(recipe)) {
  for (Sample& sample : samples) parts_.emplace_back(std::move(sample), graph_);
  root_ = recipe_(parts_);
}

std::vector<Sample> Plan::samples() const {
  std::vector<Sample> all;
  for (const Part& part : parts_) all.push_back(part.sample());
  return all;
}

Leaf::Kind Plan::kind() const {
  Leaf::Kind least = Leaf::Kind::smooth;
  for (const Part& part : parts_) least = std::max(least, part.kind());
  return least;
}

size_t Plan::rows() const {
  size_t all = 0;
  for (const Part& part : parts_) all += part.design().rows;
  return all;
}

}  // namespace restrap
