#pragma once

#include "verb/comparison.hpp"
#include "verb/gate.hpp"
#include "verb/testing.hpp"

namespace restrap {

/// The options of compare, checked.
struct CompareSettings {
  CompareSettings(const Options& options, const Settings& settings);

  Effect effect;
  std::string effect_name;
  TestSettings test;
  double null;
  bool null_is_no_effect;
  GateLimits gate;

  /// Refuses a statistic that the effect or the test statistic does not suit.
  void check(const Definition& definition) const;
};

/// One comparison whose effect is known to have a value, and where its findings go.
struct ComparisonTask {
  const Definition& definition;
  const Comparison& comparison;
  std::shared_ptr<const Plan> plan;
  Key key;
  const Workers& workers;
  Result& result;
  Warnings& warnings;
  std::vector<std::string>& notes;
};

/// Fills in the intervals, the test and the gate.
void estimate_and_test(const ComparisonTask& task, const CompareSettings& settings, const Job& job);

/// The finished answer for one group against the reference: effect, intervals, test and gate.
Result compare_sides(const Side& reference, const Side& other, const CompareSettings& settings,
                     Job& job);

}  // namespace restrap
