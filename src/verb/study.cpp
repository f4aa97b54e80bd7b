#include "verb/study.hpp"

#include <algorithm>
#include <cmath>

#include "formula/row_values.hpp"
#include "kernel/reductions.hpp"
#include "statistic/reshape.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

std::vector<Definition> define(const Statistics& statistics, const Settings& settings) {
  std::vector<Definition> definitions(statistics.list.begin(), statistics.list.end());
  if (definitions.empty()) definitions.emplace_back(Statistic("mean"));
  for (const Definition& definition : definitions) {
    for (const Definition::Call& call : definition.calls()) {
      if (!call.aggregate->needs_order || settings.block_kind) continue;
      fail(
          "{} depends on the order of the rows, which only blocks keep. Add --block stationary, "
          "or --time COLUMN.",
          call.aggregate->name);
    }
  }
  return definitions;
}

Request request_for(const std::vector<Definition>& definitions, const Options& options) {
  Request request;
  for (const Definition& definition : definitions) definition.request_columns(request);
  DesignColumns::request(options, request);
  return request;
}

void check_values(const Definition& definition, const Definition::Argument& argument,
                  const Values& values, const Table& table, const auto& is_used) {
  using Domain = Aggregate::Domain;
  if (argument.domain == Domain::any && all_finite(values)) return;
  for (size_t row = 0; row < values.size(); ++row) {
    if (!is_used(row)) continue;
    const double value = values[row];
    if (!std::isfinite(value)) {
      fail(
          "{} has no finite value in {}. Look for a division by 0, or the log or root of a "
          "number that has none.",
          in_quotes(definition.text_of(argument)), table.place(row));
    }
    if ((argument.domain == Domain::not_negative && value < 0) ||
        (argument.domain == Domain::positive && value <= 0)) {
      fail("{} needs {} to be {}, but it is {} in {}.", argument.user,
           in_quotes(definition.text_of(argument)),
           argument.domain == Domain::positive ? "above 0" : "0 or more", value, table.place(row));
    }
  }
}

}  // namespace

Study::Study(const Data& data, const Statistics& statistics, Job& job)
    : job_(job),
      definitions_(define(statistics, job.settings)),
      request_(request_for(definitions_, job.options)),
      table_(load_table(data, request_)),
      design_columns_(table_, job.options, job.settings) {
  job.note(table_.notes);
  if (request_.all_numbers) choose_bare_column(request_for({}, job.options));
}

// A column with any number in it counts, so that a bad cell is reported, and never makes another
// column the only numeric one.
void Study::choose_bare_column(const Request& taken) {
  std::vector<std::string> free;
  std::vector<std::string> numeric;
  for (size_t index = 0; index < table_.names().size(); ++index) {
    const auto is_this = [&](const Request::Use& use) {
      return &table_.column(use.column) == &table_.column(index);
    };
    if (std::ranges::any_of(taken.uses, is_this)) continue;
    free.push_back(table_.names()[index]);
    if (table_.column(index).has_number) numeric.push_back(free.back());
  }
  if (free.size() == 1) numeric = free;
  if (numeric.empty()) {
    fail("{} has no numeric column to work on. Its columns are: {}.", table_.source(),
         listed(table_.names()));
  }
  for (Definition& definition : definitions_) {
    if (!definition.is_bare()) continue;
    definition.set_bare_column(numeric.back());
    if (numeric.size() > 1) {
      fail("{} has several numeric columns: {}. Name one, as in -s '{}'.", table_.source(),
           listed(numeric), printable(definition.formula()));
    }
  }
}

MissingRows Study::incomplete_rows(const Definition& definition) const {
  MissingRows missing;
  design_columns_.mark_missing(missing);
  for (const auto& argument : definition.arguments()) {
    mark_missing(argument.expression, table_, missing);
  }
  if (!missing.any()) return missing;
  size_t dropped = 0;
  size_t first = 0;
  for (size_t row = table_.rows(); row-- > 0;) {
    dropped += missing.has(row) ? 1 : 0;
    first = missing.has(row) ? row : first;
  }
  const std::string formula = printable(definition.formula());
  if (!job_.settings.drops_missing) {
    fail("A value that {} needs is missing in {}, and --missing is error.", formula,
         table_.place(first));
  }
  if (dropped == table_.rows()) fail("Every row lacks a value that {} needs.", formula);
  job_.record.warnings.push_back(
      {"missing",
       fmt::format(
           "{}: dropped {} of {} for a missing value, the first in {}. That is fair only if "
           "values are missing by chance; --missing error refuses such rows.",
           formula, with_commas(static_cast<double>(dropped)),
           counted(static_cast<double>(table_.rows()), "row"), table_.place(first))});
  return missing;
}

std::vector<Values> Study::argument_values(const Definition& definition,
                                           const MissingRows& missing) const {
  std::vector<Values> columns;
  std::vector<std::string> unmatched;
  for (const auto& argument : definition.arguments()) {
    Values values = row_values(argument.expression, table_, unmatched);
    check_values(definition, argument, values, table_,
                 [&](size_t row) { return !missing.has(row) && design_columns_.is_present(row); });
    if (argument.takes_logs) {
      std::vector<double> logs(values.size());
      apply(Op::log, values.data(), values.data(), logs.data(), logs.size());
      values = std::move(logs);
    }
    columns.push_back(std::move(values));
  }
  for (std::string& message : unmatched) {
    job_.record.warnings.push_back({"unmatched", std::move(message)});
  }
  return columns;
}

std::vector<Group> Study::groups(const Definition& definition) const {
  const MissingRows missing = incomplete_rows(definition);
  std::vector<Values> columns = argument_values(definition, missing);
  const Labels* by = job_.options.by.empty() ? nullptr : &table_.labels(job_.options.by);
  if (by == nullptr && !missing.any() && design_columns_.is_plain()) {
    return {{std::nullopt, 0, design_columns_.all_rows(), std::move(columns)}};
  }

  std::vector<std::vector<Row>> rows(by != nullptr ? by->levels.size() : 1);
  for (Row row = 0; row < table_.rows(); ++row) {
    if (missing.has(row) || !design_columns_.is_present(row)) continue;
    rows[by != nullptr ? by->codes[row] : 0].push_back(row);
  }
  std::vector<Group> found;
  for (size_t level = 0; level < rows.size(); ++level) {
    if (rows[level].empty()) continue;
    Group group{std::nullopt, level, design_columns_.arrange(std::move(rows[level])), {}};
    if (by != nullptr) group.label = by->levels[level];
    for (const Values& column : columns) group.columns.push_back(group.layout.pick(column));
    found.push_back(std::move(group));
  }
  if (found.empty()) fail("Every count is 0, so there is no data.");
  return found;
}

std::shared_ptr<const Plan> plan_for(const Definition& definition, Sample sample) {
  std::vector<Sample> samples;
  samples.push_back(sample.design.subsample > 0 ? expand_counts(sample) : std::move(sample));
  return std::make_shared<const Plan>(std::move(samples),
                                      [&](Parts& parts) { return definition.build(parts[0]); });
}

Subject subject_for(const Definition& definition) {
  using Family = Aggregate::Family;
  Subject subject;
  if (const auto* call = definition.sole_call()) subject.family = call->aggregate->family;
  if (subject.family == Family::variance || subject.family == Family::deviation) subject.lowest = 0;
  if (subject.family == Family::correlation) {
    subject.lowest = -1;
    subject.highest = 1;
  }
  return subject;
}

Result result_for(const Definition& definition, const Group& group) {
  return {.name = definition.name(),
          .formula = definition.formula(),
          .group = group.label,
          .n = static_cast<uint64_t>(group.layout.design.size()),
          .design = describe(group.layout.design)};
}

}  // namespace restrap
