#pragma once

#include <vector>

#include "base/simd/lanes.hpp"
#include "design/schemes/covariance.hpp"
#include "statistic/plan.hpp"

namespace restrap {

/// Does a plan's arithmetic for a batch of replicates. Fill in the leaves, then `run`.
/// Each thread needs its own copy.
class Evaluator {
 public:
  /// With `errors`, the leaves' covariances are inputs too, and the delta method turns them into
  /// the statistic's standard error.
  Evaluator(const Plan& plan, bool errors);

  bool has_errors() const { return has_errors_; }
  LaneValues& leaf(size_t part, size_t index) { return slots_[inputs_[part].leaves[index]]; }
  /// For b <= a. It stays 0 unless it is set.
  LaneValues& covariance(size_t part, size_t a, size_t b) {
    return slots_[inputs_[part].covariances[pair_index(a, b)]];
  }

  void run(size_t lanes = kLanes);

  const LaneValues& values() const { return slots_[value_]; }
  /// The values less a constant, which would otherwise round small differences away.
  const LaneValues& deviations() const { return slots_[deviation_]; }
  const LaneValues& errors() const { return slots_[error_]; }
  /// The derivative of the statistic by a leaf; needs `errors`.
  const LaneValues& slope(size_t part, size_t index) const {
    return slots_[inputs_[part].slopes[index]];
  }

 private:
  struct Inputs {
    std::vector<uint32_t> leaves;
    std::vector<uint32_t> covariances;
    std::vector<uint32_t> slopes;
  };

  Term standard_error(Graph& graph, Term root);
  /// Makes the steps, and turns each node that the members name into its slot.
  void compile(const Graph& graph);

  bool has_errors_;
  std::vector<Inputs> inputs_;
  std::vector<LaneStep> steps_;
  std::vector<LaneValues> slots_;
  uint32_t value_;
  uint32_t deviation_;
  uint32_t error_;
};

}  // namespace restrap
