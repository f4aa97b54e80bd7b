#pragma once

#include <functional>
#include <span>
#include <vector>

#include "method/permutation/permutation.hpp"

namespace restrap {

struct FeatureOutcome {
  enum class State : uint8_t { tested, constant, too_few };

  State state = State::tested;
  double statistic = kNaN;  ///< t or z; for more than two groups, F or H
  PValues p{};
  double p_maxt = kNaN;
  double effect = kNaN;  ///< the second group's mean less the first's; for more, the means' range
  size_t size = 0;       ///< units that have a value
};

struct ManyTests {
  PermutationScheme permutations;
  size_t features;
  /// Writes a feature's value for each unit of the permutation scheme: a sample, or a pair's
  /// difference.
  std::function<void(size_t feature, std::span<double>)> values;
  bool by_rank;
  Alternative alternative;
  bool doubled;
  /// Features near the smallest p that the resamples allow get more, up to this many.
  size_t most_resamples;
  std::function<void()> release = [] {};  ///< called once `values` is needed no more
};

/// Each feature's permutation test, and Westfall and Young's (1993) step-down maxT.
std::vector<FeatureOutcome> run_many_tests(const ManyTests& tests, const TestRun& run);

}  // namespace restrap
