#pragma once

#include "method/bootstrap/methods.hpp"
#include "method/permutation/permutation.hpp"
#include "method/regression/coefficient_designs.hpp"

namespace restrap {

/// A result for each coefficient in the run's record, and what every method adds to one.
class CoefficientResults {
 public:
  CoefficientResults(const RegressionTask& regression_task, Run& verb_run);

  bool asks_for(std::string_view interval) const;
  bool leads_with_own_blocks() const { return designs.for_auto && intervals[0] == "auto"; }
  /// An error that only rounding has left is 0.
  double without_rounding(size_t j, double error) const;
  Vector sandwich_errors(const Design& design) const;
  const Vector& classical_errors() const { return classical_errors_; }
  /// Of Student's t on a standard error under the stated design.
  double df() const { return df_; }
  Limits classical_limits(size_t j) const;

  void summarise(size_t j, Resampled& own);
  void add_interval(size_t j, const std::string& name, Choice choice);
  void add_test(size_t j, const TestOutcome& outcome);
  /// Writes the methods sentence. `way` says where the intervals and tests came from.
  void finish(std::string_view way);

  const RegressionTask& task;
  const Regression& fit;
  Run& run;
  const std::vector<std::string> intervals;  ///< those asked for that the method has
  const CoefficientDesigns& designs;
  bool is_random = true;

 private:
  double classical_df() const;
  Classical classical(size_t j) const;

  bool has_plain_rows_;
  Vector model_errors_;
  Vector classical_errors_;
  double df_;
};

}  // namespace restrap
