#include "method/partition_plan.hpp"

#include <algorithm>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"
#include "statistic/leaves/quantile_leaf.hpp"

namespace restrap {

PartitionPlan::PartitionPlan(const std::string& statistic, Effect effect,
                             const std::vector<std::vector<Values>>& examples, bool clustered)
    : definition_(Statistic(statistic)),
      examples_{examples.size() == 1 ? GroupLayout::one : GroupLayout::independent, {}} {
  for (const auto& columns : examples)
    examples_.arms.push_back({{columns, Design(columns[0].size())}, {0}});
  Comparison resampled = examples_;
  if (clustered && examples.size() == 2) {
    resampled.grouping = GroupLayout::joint;
    resampled.shared = with_masks(examples_.arms[0].sample, examples_.arms[1].sample);
  }
  // The reference's value changes only the units of a reduction.
  const Reduction reduced(definition_, effect,
                          examples.size() == 2 ? std::optional(1.0) : std::nullopt);
  plan_ = resampled.plan(reduced.definition, reduced.effect);
  for (const Part& part : plan_->parts())
    sums_.emplace_back(part, definition_.arguments().size(), clustered);
}

std::shared_ptr<const Plan> PartitionPlan::of_group(size_t group) const {
  return std::make_shared<const Plan>(plan_->samples(), [this, group](Parts& parts) {
    plan_->recipe()(parts);
    if (parts.size() > 1) return definition_.build(parts[group]);
    parts[0].weigh_by(parts[0].variable(definition_.arguments().size() + group));
    return definition_.build(parts[0]);
  });
}

std::vector<size_t> PartitionPlan::groups_of_leaves(size_t part) const {
  const Part& own = plan_->parts()[part];
  std::vector<size_t> groups;
  for (const SumLeaf* leaf : own.leaves_if_all<SumLeaf>()) {
    const bool is_of_other =
        own.is_weighted() && leaf->summand().back() == own.sample().columns.back().data();
    groups.push_back(is_of_other ? 1 : part);
  }
  return groups;
}

std::unique_ptr<PartitionSummer> PartitionSummer::make(
    const std::string& statistic, int effect, const std::vector<std::vector<Values>>& examples,
    bool clustered) {
  return std::make_unique<PartitionPlan>(statistic, static_cast<Effect>(effect), examples,
                                         clustered);
}

std::vector<double> PartitionPlan::cluster_totals(const std::vector<Values>& columns, size_t group,
                                                  std::span<const int64_t> starts) const {
  Design design(columns[0].size());
  for (const size_t start : starts) {
    if (design.clustered()) design.clusters.back().end = start;
    design.clusters.push_back({start, design.rows});
  }
  design.strata = {{0, starts.size()}};
  return sums(0).cluster_totals(columns, group, design);
}

std::vector<double> PartitionPlan::resample(size_t part, const std::vector<Values>& columns,
                                            std::span<const int64_t> starts, size_t partition,
                                            uint64_t seed, std::span<const uint64_t> branch,
                                            size_t resamples) const {
  Key key(seed);
  for (const uint64_t index : branch) key = key.child(index);
  return sums(part).resample(columns, {starts, partition, key}, resamples);
}

PartitionNeeds partition_needs(const std::string& statistic, bool clustered) {
  const Definition definition{Statistic(statistic)};
  PartitionNeeds needs;
  needs.depends_on_size = definition.traits().depends_on_size();
  Request request;
  definition.request_columns(request);
  if (!request.all_numbers) {
    needs.columns.emplace();
    for (const Request::Use& use : request.uses) needs.columns->push_back(use.column);
  }
  for (const Definition::Argument& argument : definition.arguments()) {
    if (argument.metric == nullptr || argument.metric->takes == Metric::Takes::numbers) continue;
    fail_as("needs-all-rows",
            "{} finds its classes from all the rows, so it cannot run on partitions. Write it as a "
            "mean, such as mean(truth == guess).",
            printable(statistic));
  }
  const std::vector<Values> example(definition.arguments().size(), std::vector{1.0, 2.0, 3.0});
  const auto plan = plan_for(definition, {example, Design(3)});
  const Part& part = plan->parts()[0];
  if (!part.leaves_if_all<SumLeaf>().empty()) return needs;
  for (const QuantileLeaf* leaf : part.quantiles_of_one_variable())
    needs.quantiles.push_back(leaf->probability());
  if (needs.quantiles.empty()) {
    fail_as("needs-all-rows",
            "{} needs all its rows in one place. Partitions take formulas of sums (such as mean, "
            "sd, cor and slope), or of quantiles of one column.",
            printable(statistic));
  }
  if (clustered) {
    fail_as("needs-all-rows",
            "With clusters, the ranks that {} needs lie in no narrow band. Use a formula of sums, "
            "such as the share mean(x > 100).",
            printable(statistic));
  }
  return needs;
}

}  // namespace restrap
