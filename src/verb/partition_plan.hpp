#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "method/question.hpp"
#include "route/partition_sums.hpp"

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
  /// Of the example rows, as independent groups.
  const Comparison& examples() const { return examples_; }
  /// That of the effect's reduction.
  const Plan& plan() const { return *plan_; }
  const PartitionSums& sums(size_t part) const { return sums_.at(part); }
  /// The statistic of one group, from the same leaves.
  std::shared_ptr<const Plan> of_group(size_t group) const;
  /// Which group each of a part's leaves is of.
  std::vector<size_t> groups_of_leaves(size_t part) const;

 private:
  Definition definition_;
  Comparison examples_;
  std::shared_ptr<const Plan> plan_;
  std::deque<PartitionSums> sums_;
};

/// What a statistic needs from partitions.
struct PartitionNeeds {
  std::optional<std::vector<std::string>> columns;  ///< unknown for a bare name such as mean
  std::vector<double> quantiles;                    ///< empty for a formula of sums
  bool depends_on_size = false;
};

/// Refuses a statistic that partitions cannot serve.
PartitionNeeds partition_needs(const std::string& statistic, bool clustered);

}  // namespace restrap
