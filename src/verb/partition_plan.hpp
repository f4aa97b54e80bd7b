#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "route/partition_sums.hpp"
#include "verb/comparison.hpp"

namespace restrap {

/// One result's statistic, for data in partitions: of one group, or the effect between two.
class PartitionPlan {
 public:
  /// `examples` holds a few rows of each group, with the extremes of each argument. Two groups with
  /// clusters make one part, since a cluster may have rows in both.
  PartitionPlan(const std::string& statistic, Effect effect,
                const std::vector<std::vector<Values>>& examples, bool clustered);
  PartitionPlan(const PartitionPlan&) = delete;
  PartitionPlan& operator=(const PartitionPlan&) = delete;

  const Definition& definition() const { return definition_; }
  const Plan& plan() const { return *plan_; }
  const PartitionSums& sums(size_t part) const { return sums_.at(part); }
  /// The statistic of one group, from the same leaves.
  std::shared_ptr<const Plan> of_group(size_t group) const;

 private:
  Definition definition_;
  std::shared_ptr<const Plan> plan_;
  std::deque<PartitionSums> sums_;
};

/// What a statistic needs from partitions.
struct PartitionNeeds {
  std::optional<std::vector<std::string>> columns;  ///< unknown for a bare name such as mean
  std::vector<double> quantiles;                    ///< empty for a formula of sums
};

/// Refuses a statistic that partitions cannot serve.
PartitionNeeds partition_needs(const std::string& statistic, bool clustered);

/// The statistic on one sample, or its effect between two.
std::shared_ptr<const Plan> plan_of_groups(const Definition& definition, Effect effect,
                                           std::vector<Sample> groups);

}  // namespace restrap
