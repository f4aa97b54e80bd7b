#pragma once

#include <deque>
#include <functional>
#include <initializer_list>
#include <memory>
#include <vector>

#include "statistic/graph.hpp"
#include "statistic/leaves/leaf.hpp"
#include "statistic/variable.hpp"

namespace restrap {

class QuantileLeaf;

/// The arguments of a formula over some rows, and how those rows were sampled.
struct Sample {
  std::vector<Values> columns;
  Design design;
};

/// One sample of a plan, with the leaves that are computed from it.
class Part {
 public:
  Part(Sample sample, Graph& graph);
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

  const Sample& sample() const { return sample_; }
  const Design& design() const { return sample_.design; }
  const Variable& variable(size_t column) const { return variables_[column]; }
  size_t size() const { return leaves_.size(); }
  const Leaf& leaf(size_t index) const { return *leaves_[index]; }
  Term term(size_t index) const { return terms_[index]; }
  /// The least regular kind among the leaves.
  Leaf::Kind kind() const;

  /// The leaves, if all of them are of this type; otherwise none.
  template <class Type>
  std::vector<const Type*> leaves_if_all() const {
    std::vector<const Type*> found;
    for (const auto& each : leaves_) {
      found.push_back(dynamic_cast<const Type*>(each.get()));
      if (found.back() == nullptr) return {};
    }
    return found;
  }

  /// The leaves, if all are quantiles of the same variable; otherwise none.
  std::vector<const QuantileLeaf*> quantiles_of_one_variable() const;

  /// Until the next call, new leaves weight the rows by this column. Its values above 0 average 1,
  /// and are the same throughout a stratum.
  void weigh_by(const Variable& weights);
  bool is_weighted() const { return weights_ != nullptr; }

  // What aggregates are built from. Equal sums and equal quantiles share a leaf.
  Term count() { return sum({}); }
  Term sum(std::initializer_list<std::reference_wrapper<const Scaled>> factors);
  Term quantile(const Variable& variable, double probability);
  Term add(std::unique_ptr<Leaf> leaf);
  /// A subsample's total, scaled up to stand for the whole sample's.
  Term at_full_size(Term total);

 private:
  Term keep(std::unique_ptr<Leaf> leaf);

  Sample sample_;
  Graph& graph_;
  std::deque<Variable> variables_;
  const Variable* weights_ = nullptr;
  bool has_fractions_ = false;
  std::vector<std::unique_ptr<Leaf>> leaves_;
  std::vector<Term> terms_;
  Scaled cluster_shares_{};  ///< for each row, 1 over the size of its cluster
};

using Parts = std::deque<Part>;
/// Builds a statistic from the parts of a plan.
using Recipe = std::function<Term(Parts&)>;

/// A statistic bound to independent samples: leaves of each, then arithmetic on the leaves.
class Plan {
 public:
  Plan(std::vector<Sample> samples, Recipe recipe);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Parts& parts() const { return parts_; }
  const Graph& graph() const { return graph_; }
  Term root() const { return root_; }
  const Recipe& recipe() const { return recipe_; }
  std::vector<Sample> samples() const;
  /// The least regular kind among the parts.
  Leaf::Kind kind() const;
  /// The number of rows over all parts.
  size_t rows() const;

 private:
  Recipe recipe_;
  Graph graph_;
  Parts parts_;
  Term root_{};
};

}  // namespace restrap
