#pragma once

#include "engine/routes/observed.hpp"
#include "method/bootstrap/methods.hpp"
#include "method/bootstrap/metric_intervals.hpp"
#include "method/policy/comparison.hpp"
#include "method/policy/diagnosis.hpp"

namespace restrap {

/// An effect of a statistic, as the plainest one that differs from it only in its units. All
/// methods work on that, so they cannot depend on how a formula is spelled.
struct Reduction {
  /// `reference` is the statistic's value in the reference group, if there is one.
  Reduction(const Definition& typed, Effect asked, std::optional<double> reference);

  const Definition& definition;
  Effect effect;           ///< never a percentage
  double scale_of_groups;  ///< from this definition's value in a group to the typed one's
  Rescaling units;         ///< from this effect to the one asked for
  double reference_sign;   ///< of this definition's value

  /// Whether the effect asked for falls as this definition's value rises in the other group.
  bool falls_with_difference() const {
    return units.scale * (effect == Effect::ratio ? reference_sign : 1) < 0;
  }
};

/// What one result estimates, and from which data.
struct Question : Reduction {
  Question(const Reduction& reduction, Comparison data, Progress& progress);

  Comparison comparison;
  std::shared_ptr<const Plan> plan;
  double estimate;
};

/// Whether the statistic has one sign in every resample of the group.
bool keeps_sign(const Traits& traits, const Arm& arm);
bool may_be_zero(const Estimate& reference, double df, const Confidence& confidence);

/// The facts of a question, under the design that this bootstrap of it has.
Facts facts_of(const Question& question, Bootstrap& bootstrap, const Diagnosis& diagnosis,
               Wishes wishes);

/// For Cliff's delta, or a metric that ranks scores.
ScoredClasses ranking_of(const Question& question, const Bootstrap& bootstrap);

/// The values that the effect can take.
ValueRange bounds_of(const Question& question);

}  // namespace restrap
