#pragma once

#include <optional>
#include <span>

#include "method/permutation/contrast.hpp"
#include "method/permutation/pool.hpp"
#include "method/permutation/scores.hpp"

// The permutation test that suits each design. Tails are those of the other group less the
// reference, also for a ratio.
namespace restrap {

enum class Effect : uint8_t { difference, ratio, percent, hedges_g, cliffs_delta };

inline bool is_ratio(Effect effect) { return effect == Effect::ratio || effect == Effect::percent; }

/// Takes out most of the bias of a standardised difference (Hedges, 1981).
template <class Number>
Number hedges_factor(Number df) {
  return 1.0 - 3.0 / (4.0 * df - 1.0);
}

struct Hypothesis {
  const Definition& definition;
  Effect effect;
  TestStat stat;
  /// Taken off the first column of the other group, or of the only one. For a ratio or a percentage
  /// it is the log of what that is divided by.
  double shift = 0;

  bool is_ratio() const { return restrap::is_ratio(effect); }
};

/// Whether no value is above 0, or none is below.
bool has_one_sign(const Values& values);

/// The second group against the first.
Permutation two_group_permutation(const Hypothesis& hypothesis, Pool pool, Progress& progress);

/// The exact conditional test at any size, if the statistic is the mean of 0s and 1s.
std::optional<TestOutcome> two_proportions_test(const Hypothesis& hypothesis,
                                                std::span<const Arm> arms, const TestRun& run);

/// Each unit keeps its sign or loses it.
PermutationScheme flips_of(size_t units);

/// Swaps within pairs. The sample's columns are the reference's arguments, then the other group's.
Permutation paired_permutation(const Hypothesis& hypothesis, const Sample& pairs,
                               Progress& progress);

/// Reflects values about the shift.
Permutation sign_permutation(const Hypothesis& hypothesis, const Sample& sample,
                             Progress& progress);

/// Moves one of the statistic's two columns against the other.
Permutation pairing_permutation(const Hypothesis& hypothesis, const Sample& sample,
                                Progress& progress);

/// Whether any of the groups differ. Large values speak against the null.
Permutation omnibus_permutation(const Hypothesis& hypothesis, Pool pool, Progress& progress);

/// Westfall and Young's step-down p-value for each arm after the first against the first. A
/// group that has had its step leaves the pool, at once if there are few, and else with others.
std::vector<double> step_down(const Hypothesis& hypothesis, std::vector<Arm> arms,
                              std::span<const double> unadjusted, Alternative alternative,
                              const TestRun& run);

/// Puts the pool's first column in the form that is permuted: shifted scores, ranks, or values
/// centred in their groups. Returns the scores, if there are any.
Scores prepare_pool(const Hypothesis& hypothesis, Pool& pool);

}  // namespace restrap
