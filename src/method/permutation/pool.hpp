#pragma once

#include <span>
#include <vector>

#include "engine/routes/group_route.hpp"
#include "method/permutation/permutation.hpp"
#include "statistic/definition.hpp"

namespace restrap {

/// One group of a comparison.
struct Arm {
  Sample sample;
  std::vector<uint32_t> strata;  ///< which stratum of the whole study each of its own is
};

/// The units of several groups in one sample, with their groups as labels.
struct Pool {
  explicit Pool(std::span<const Arm> arms);

  Sample sample{{}, Design(0)};  ///< of one stratum, and with a row for each observation
  PermutationScheme permutations;
  std::vector<size_t> units;  ///< in each group

  /// Sorts a large pool's rows within its strata. Beyond the cache, scans by rank are then far
  /// faster.
  void sort_if_large();
  std::vector<uint32_t> label_of_each_row() const;
  std::vector<Range> rows_of_each_stratum() const;
};

/// The statistic of each group of a pool under every arrangement. Each thread needs its own copy.
class GroupStatistics {
 public:
  GroupStatistics(const Definition& definition, Sample pooled, std::span<const size_t> units,
                  bool errors, Progress& progress);

  // Each lasts until the next call for that group.
  const Evaluator& of(size_t group, Arrangements& arrangements) {
    return groups_[group](arrangements, group);
  }
  const Evaluator& of(size_t group, std::span<const Members> members, size_t lanes) {
    return groups_[group](members, lanes);
  }
  /// Empty unless the first form reads only sums.
  GroupSummands summed() const {
    return {{groups_[0].summands().begin(), groups_[0].summands().end()}};
  }
  double nanoseconds() const;
  /// How far the data's rounding may move one group's statistic.
  double rounding(Progress& progress) const;

 private:
  std::shared_ptr<const Plan> plan_;
  std::vector<GroupStatistic> groups_;
};

/// Subtracts each group's mean, or median for a stepwise statistic, from the first column, so that
/// groups that differ only in location look alike to a measure of spread.
void centre_each_group(const Definition& definition, std::span<const uint32_t> labels,
                       Sample& sample);

}  // namespace restrap
