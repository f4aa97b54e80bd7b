#pragma once

#include <array>
#include <memory>
#include <vector>
#include "restrap/internal/partitions.hpp"

#include "method/policy/facts.hpp"

namespace restrap {

/// One sample, or two groups in the form that their design calls for.
struct Comparison {
  GroupLayout grouping = GroupLayout::independent;
  std::vector<Arm> arms;  ///< the reference, then the other; when paired, row for row
  /// Paired: both arms' columns. Joint: the columns, then each group's weight in each row.
  std::optional<Sample> shared{};
  std::vector<Values> weights{};  ///< of each arm's rows, unless they are all 1

  static Comparison of_one(Sample sample);

  /// Weights both groups to the same shares of the strata. Each stratum must have both.
  void standardise();

  /// The effect of the statistic, or for one sample the statistic itself, as a plan to resample.
  std::shared_ptr<const Plan> plan(const Definition& definition, Effect effect) const;
  /// The statistic in one group.
  std::shared_ptr<const Plan> plan_of_group(const Definition& definition, size_t group) const;

  /// For that plan's samples, some function of the two groups' statistics.
  Recipe recipe(const Definition& definition, const std::function<Term(Term, Term)>& of) const;
  /// For the same samples, 1 over the pooled sd. Corrected, it turns a difference of means into
  /// Hedges' g.
  Recipe per_pooled_sd(bool is_corrected) const;

 private:
  std::vector<Sample> samples(const Definition& definition) const;
  /// Readies a group's part for new leaves, and gives it with the group's first column.
  std::function<std::pair<Part*, size_t>(Parts&, size_t)> entrance() const;
};

/// The statistic on one sample.
std::shared_ptr<const Plan> plan_for(const Definition& definition, Sample sample);

/// The rows of both, with a column for each that is 1 in its own rows and 0 in the other's.
Sample with_masks(const Sample& reference, const Sample& other);

}  // namespace restrap
