#include "restrap/internal/partitions.hpp"

#include "restrap/error.hpp"
#include "verb/input/repeated_units.hpp"
#include "verb/input/study.hpp"
#include "verb/input/usable_rows.hpp"

namespace restrap {
namespace {

std::vector<Group> groups_if_any(const Study& study, const Definition& definition) {
  try {
    return study.groups(definition);
  } catch (const NoCompleteRows&) {
    return {};
  }
}

PartitionCell cell_of(const Study& study, const Group& group, Range units, const Options& options) {
  const Design& design = group.layout.design;
  const Range rows = design.rows_of(units);
  const auto label = [&](const Labels& labels, size_t row) {
    return labels.levels[labels.codes[group.layout.table_row(row)]];
  };
  PartitionCell cell{group.label};
  for (const std::string& column : options.strata)
    cell.stratum.push_back(label(study.table().labels(column), rows.begin));
  for (const Values& column : group.columns)
    cell.arguments.emplace_back(column.begin() + rows.begin, column.begin() + rows.end);
  for (size_t unit = units.begin; design.clustered() && unit < units.end; ++unit) {
    const size_t first = design.clusters[unit].begin;
    cell.clusters.push_back(label(*study.design_columns().clusters(), first));
    cell.cluster_starts.push_back(static_cast<int64_t>(first - rows.begin));
  }
  return cell;
}

}  // namespace

Overview look_over(const Data& data, const Statistics& statistics, const Options& options,
                   bool may_take_clusters) {
  Job job("ci", options);
  const Study study(data, statistics, job);
  const std::vector<Group> groups = groups_if_any(study, study.definitions()[0]);
  job.record = {};
  std::vector<GroupRows> rows;
  for (const Group& group : groups) rows.push_back({study.clues(), group.layout});
  const UnitRule rule = may_take_clusters ? kUnitsOfGroups : kOnlyWarnOfUnits;
  auto units = rows.empty() ? std::nullopt : settle_repeated_units(rows, rule, job);
  const ListingOf listing = study.clues().listing();
  return {listing && listing() == Listing::dated,
          options.by.empty() ? std::nullopt : study.table().column(options.by).first_level,
          std::move(units), std::move(job.record)};
}

std::vector<PartitionCells> read_partition(const Data& data, const Statistics& statistics,
                                           const Options& options) {
  Job job("ci", options);
  const Study study(data, statistics, job);
  std::vector<PartitionCells> all;
  for (const Definition& definition : study.definitions()) {
    PartitionCells found{definition.formula()};
    job.record.warnings.clear();
    for (const Group& group : groups_if_any(study, definition)) {
      for (const Range units : group.layout.design.strata)
        found.cells.push_back(cell_of(study, group, units, options));
    }
    for (const Warning& warning : job.record.warnings) {
      if (warning.code == "unmatched") found.unmatched.push_back(warning.message);
    }
    all.push_back(std::move(found));
  }
  return all;
}

}  // namespace restrap
