#pragma once

#include "base/linalg/matrix.hpp"
#include "method/permutation/hypotheses.hpp"

namespace restrap {

/// The studentized permutation test of two means, for every value of their difference or ratio at
/// once. Taking a value off the data moves each group's mean linearly and its variance
/// quadratically, so one pass over the arrangements serves them all.
class ShiftedMeans {
 public:
  struct Subject {
    bool is_ratio;
    double estimate;  ///< of the ratio, or else of the difference
    double reference_sign;
  };

  ShiftedMeans(const Subject& subject, const Pool& pool, const TestRun& run);
  /// For pairs, whose sample has the reference's column and then the other's.
  ShiftedMeans(const Subject& subject, const Sample& pairs, const TestRun& run);

  /// Whether it holds as many random arrangements as the run asked for.
  bool is_whole_sample() const { return is_whole_sample_; }
  /// The test that the effect is `null`. Its tails are those of the effect.
  TestOutcome outcome(double null) const;

 private:
  struct Moves;

  void visit(const Moves& moves, const PermutationScheme& permutations, const TestRun& run);
  /// The observed statistic, and then that of each arrangement.
  std::vector<double> statistics(double null) const;

  Subject subject_;
  double step_ = 1;    ///< how far the moved values go for a unit of the effect
  double origin_ = 0;  ///< what was taken off them all
  bool uses_logs_ = false;
  bool is_exact_ = false;
  bool is_whole_sample_ = false;
  Count count_;
  /// A column for the data and one for each arrangement. The rows are the coefficients of the
  /// difference of means and of its variance, and with logs the same for the reference alone.
  Matrix terms_{0, 0};
};

}  // namespace restrap
