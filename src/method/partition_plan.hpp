#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "restrap/internal/partitions.hpp"

#include "engine/partition_sums.hpp"
#include "method/policy/question.hpp"

namespace restrap {

/// One result's statistic, for data in partitions: of one group, or the effect between two.
class PartitionPlan final : public PartitionSummer {
 public:
  /// Two groups with clusters make one part, since a cluster may have rows in both.
  PartitionPlan(const std::string& statistic, Effect effect,
                const std::vector<std::vector<Values>>& examples, bool clustered);
  PartitionPlan(const PartitionPlan&) = delete;
  PartitionPlan& operator=(const PartitionPlan&) = delete;

  size_t leaves() const override { return plan_->parts()[0].size(); }
  size_t sums_of_resample() const override { return sums_[0].summands().summands().size(); }
  std::vector<double> cluster_totals(const std::vector<Values>& columns, size_t group,
                                     std::span<const int64_t> starts) const override;
  std::vector<double> resample(size_t part, const std::vector<Values>& columns,
                               std::span<const int64_t> starts, size_t partition, uint64_t seed,
                               std::span<const uint64_t> branch, size_t resamples) const override;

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

/// Refuses a statistic that partitions cannot serve.
PartitionNeeds partition_needs(const std::string& statistic, bool clustered);

}  // namespace restrap
