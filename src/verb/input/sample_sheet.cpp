#include "verb/input/sample_sheet.hpp"

#include <algorithm>
#include <map>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/input/layout.hpp"
#include "verb/input/reference.hpp"

namespace restrap {
namespace {

std::vector<Row> complete_rows(const Table& sheet, const DesignColumns& columns, Job& job) {
  MissingRows missing;
  columns.mark_missing(missing);
  std::vector<Row> rows;
  for (Row row = 0; row < sheet.rows(); ++row) {
    if (!missing.has(row)) {
      rows.push_back(row);
    } else if (!job.settings.drops_missing) {
      fail("A label is missing in {}, and ⟦missing⟧ is error.", sheet.place(row));
    } else {
      job.record.warnings.push_back(
          {"missing",
           fmt::format("The sample in {} was dropped for a missing label.", sheet.place(row))});
    }
  }
  return rows;
}

// Keeps the ids that have one sample in every group.
void match_ids(const Table& sheet, Job& job, Samples& samples) {
  const Labels& ids = sheet.labels(job.options.paired);
  const size_t groups = samples.groups.size();
  std::vector<std::map<uint32_t, Row>> of_id(ids.levels.size());
  for (size_t i = 0; i < samples.rows.size(); ++i) {
    const uint32_t id = ids.codes[samples.rows[i]];
    const uint32_t group = samples.permutations.labels[i];
    if (of_id[id].emplace(group, samples.rows[i]).second) continue;
    fail("Id {} appears twice in group {}, again in {}, but it may have one sample in each.",
         in_quotes(ids.levels[id]), in_quotes(samples.groups[group]), sheet.place(samples.rows[i]));
  }
  samples.rows.clear();
  samples.permutations = {{}, {}, groups};
  std::vector<std::string> unmatched;
  for (size_t id = 0; id < of_id.size(); ++id) {
    if (of_id[id].size() < groups) unmatched.push_back(ids.levels[id]);
    if (of_id[id].size() < groups) continue;
    samples.permutations.strata.push_back({samples.rows.size(), samples.rows.size() + groups});
    for (const auto& [group, row] : of_id[id]) {
      samples.permutations.labels.push_back(group);
      samples.rows.push_back(row);
    }
  }
  samples.are_pairs = groups == 2;
  if (unmatched.empty()) return;
  const std::string what =
      fmt::format("These ids lack a sample in some group: {}", listed(unmatched));
  if (!job.settings.drops_missing) fail("{}; and ⟦missing⟧ is error.", what);
  job.record.warnings.push_back({"missing", what + ". Their other samples were dropped."});
}

}  // namespace

Samples samples_of(const Table& sheet, Job& job, size_t fewest) {
  const DesignColumns columns(sheet, job.options, job.settings);
  const Layout layout = columns.arrange(complete_rows(sheet, columns, job));
  const Labels& by = sheet.labels(job.options.by);
  if (by.levels.size() < 2)
    fail("Column {} has fewer than two groups, so there is nothing to compare.",
         in_quotes(job.options.by));
  const auto reference = static_cast<uint32_t>(
      find_reference(by.levels, job.options.ref, sheet.column(job.options.by).first_level).place);
  Samples samples{by.levels, layout.rows, {{}, layout.design.strata, by.levels.size()}};
  std::rotate(samples.groups.begin(), samples.groups.begin() + reference,
              samples.groups.begin() + reference + 1);
  for (const Row row : layout.rows) {
    const uint32_t code = by.codes[row];
    samples.permutations.labels.push_back(code == reference ? 0
                                                            : code + (code < reference ? 1 : 0));
  }
  if (!job.options.paired.empty()) match_ids(sheet, job, samples);
  for (uint32_t group = 0; group < samples.groups.size(); ++group) {
    const auto size = static_cast<size_t>(std::ranges::count(samples.permutations.labels, group));
    if (size < fewest) {
      fail("Group {} has {}, but the test needs at least {} in each.",
           in_quotes(samples.groups[group]), counted(static_cast<double>(size), "sample"), fewest);
    }
  }
  return samples;
}

}  // namespace restrap
