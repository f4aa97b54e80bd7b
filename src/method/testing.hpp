#pragma once

#include "method/estimation.hpp"
#include "method/permutation/shifted_means.hpp"

namespace restrap {

/// Runs the test that the policy plans for a result, and gives the estimation the intervals that
/// come from it. Nothing is chosen here.
class Testing {
 public:
  /// `null` is in the units of the question's reduction, as the outcome is.
  Testing(const Inquiry& inquiry, Estimation& estimation, double null);
  Testing(const Testing&) = delete;
  Testing& operator=(const Testing&) = delete;

  const TestPlan& plan() const { return plan_; }
  const TestOutcome& outcome();
  /// Whether p and the first interval come from one method.
  bool agrees_with_interval() const;

 private:
  TestOutcome run();
  TestOutcome by_interval();
  TestOutcome by_bootstrap();
  TestOutcome by_permutation();

  Hypothesis hypothesis(TestStat stat, double shift) const;
  Permutation permutation(const Hypothesis& of) const;
  /// With the tails of the effect, which for a ratio to a negative reference are the other way.
  TestOutcome turned(TestOutcome outcome) const;
  bool auto_is(IntervalPlan::Recipe recipe) const;
  const ShiftedMeans& shifted_means();
  Limits limits_for_auto();
  Limits searched_limits() const;

  const Inquiry& inquiry_;
  const Question& question_;
  const Comparison& comparison_;
  Estimation& estimation_;
  double null_;
  TestPlan plan_;
  TestRun run_;
  std::optional<TestOutcome> outcome_;
  std::optional<ShiftedMeans> shifted_means_;
  double contrast_ = kNaN;  ///< the difference or ratio that `shifted_means_` is about
  double contrast_error_ = kNaN;
};

}  // namespace restrap
