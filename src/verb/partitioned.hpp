#pragma once

#include <optional>
#include <string>
#include <vector>

#include "procedure/merged_sums.hpp"
#include "verb/compare_settings.hpp"
#include "verb/job.hpp"
#include "verb/partition_plan.hpp"

namespace restrap {

/// Which result is meant.
struct PartitionedSubject {
  std::string statistic;
  std::string formula;
  std::vector<std::optional<std::string>> groups;  ///< one, or the reference and the other
  size_t level;                                    ///< names its random streams
  std::vector<size_t> rows;                        ///< of each group
  /// Some consecutive rows of each group, which stand for it in the checks. None with clusters.
  std::vector<std::vector<Values>> runs;
  std::function<bool()> is_in_time_order;
};

/// ci or compare, from what the partitions of a table have returned.
class Partitioned {
 public:
  /// Refuses the options that need all the rows in one place.
  Partitioned(std::string_view verb, Options options);

  Job& job() { return job_; }
  Effect effect() const { return compare_ ? compare_->effect : Effect::difference; }
  /// The place of the reference among the groups' labels.
  size_t reference(std::span<const std::string> labels,
                   const std::optional<std::string>& first_level) const;
  PartitionNeeds needs(const std::string& statistic) const;

  /// From the merged sums of each stratum of each part.
  void add_sums(const PartitionedSubject& subject, const PartitionPlan& plan,
                const std::vector<std::vector<StratumSums>>& parts);
  /// From each group's values with their counts. Two groups list the same strata in one order,
  /// unless the statistic depends on their size.
  void add_counted(const PartitionedSubject& subject, std::vector<Sample> groups);

  Record finish();

 private:
  Result start(const PartitionedSubject& subject) const;
  bool can_resample(const Plan& plan, const Result& result);
  void check_runs(const PartitionedSubject& subject, const Definition& definition,
                  const Result& result);
  Wishes wishes() const;
  void judge(Result& result) const;

  Options options_;
  Job job_;
  std::optional<CompareSettings> compare_;
};

}  // namespace restrap
