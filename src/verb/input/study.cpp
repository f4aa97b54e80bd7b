#include "verb/input/study.hpp"

#include <algorithm>

#include "base/simd/sort.hpp"
#include "base/support/text.hpp"
#include "data/formula/classes.hpp"
#include "data/formula/row_values.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/input/confusion.hpp"
#include "verb/input/usable_rows.hpp"

namespace restrap {
namespace {

std::vector<Definition> define(const Statistics& statistics, const Settings& settings) {
  std::vector<Definition> definitions(statistics.list.begin(), statistics.list.end());
  if (definitions.empty()) definitions.emplace_back(Statistic("mean"));
  for (const Definition& definition : definitions) {
    for (const Definition::Call& call : definition.calls()) {
      if (!call.aggregate->traits.needs_order || settings.scheme.blocks) continue;
      fail(
          "{} depends on the order of the rows, which only blocks keep. Add ⟦block=stationary⟧, or "
          "⟦time=COLUMN⟧.",
          call.aggregate->name);
    }
  }
  return definitions;
}

Request request_for(const std::vector<Definition>& definitions, const Job& job) {
  Request request;
  for (const Definition& definition : definitions) definition.request_columns(request);
  DesignColumns::request(job.options, request);
  if (is_one_of(job.record.command, {"ci", "compare", "test"}))
    TableClues::request(job.options, request);
  return request;
}

void check_domain(const Definition& definition, const Definition::Argument& argument,
                  const Values& values, const Table& table, const MissingRows& unused) {
  using Domain = Aggregate::Domain;
  for (size_t row = 0; argument.domain != Domain::any && row < values.size(); ++row) {
    const bool is_positive = argument.domain == Domain::positive;
    if (unused.has(row) || (is_positive ? values[row] > 0 : values[row] >= 0)) continue;
    fail("{} needs {} to be {}, but it is {} in {}.", argument.user,
         in_quotes(text_in(definition.name(), argument.expression)),
         is_positive ? "above 0" : "0 or more", values[row], table.place(row));
  }
}

void check_positive_applies(const std::vector<Definition>& definitions, const Options& options) {
  const auto takes_classes = [](const Definition::Argument& argument) {
    return argument.metric != nullptr && argument.metric->takes != Metric::Takes::numbers;
  };
  const auto has_classes = [&](const Definition& definition) {
    return std::ranges::any_of(definition.arguments(), takes_classes);
  };
  if (options.positive.empty() || std::ranges::any_of(definitions, has_classes)) return;
  fail("⟦positive⟧ applies only to a metric of classes, such as auc(truth, score).");
}

}  // namespace

Study::Study(const Data& data, const Statistics& statistics, Job& job)
    : job_(job),
      definitions_(define(statistics, job.settings)),
      request_(request_for(definitions_, job)),
      table_(load_table(data, request_)),
      design_columns_(table_, job.options, job.settings) {
  check_positive_applies(definitions_, job.options);
  job.note(table_.notes);
  const auto uses_joined_blocks = [](const std::string& name) {
    return name != "auto" && name != "t" && name != "normal";
  };
  if (std::ranges::any_of(definitions_,
                          [](const Definition& each) { return each.traits().needs_order; }) &&
      std::ranges::any_of(job.settings.intervals, uses_joined_blocks)) {
    job.note(
        {"Each join between blocks weakens a resample's autocorrelation, so intervals other than "
         "auto, t and normal are off centre unless the blocks are long."});
  }
  std::vector<std::string> bare;
  if (request_.all_numbers) bare.push_back(choose_bare_column(request_for({}, job)));
  clues_.emplace(table_, job.options, bare);
}

// A column with any number in it counts, so that a bad cell is reported, and never makes another
// column the only numeric one.
std::string Study::choose_bare_column(const Request& taken) {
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
    definition.set_bare_column(numeric.front());
    if (numeric.size() > 1) {
      fail("{} has several numeric columns: {}. Name one, as in ⟦stat='{}'⟧.", table_.source(),
           listed(numeric), printable(definition.formula()));
    }
  }
  return numeric.front();
}

MissingRows Study::incomplete_rows(const Definition& definition) const {
  MissingRows missing;
  design_columns_.mark_missing(missing);
  for (const auto& argument : definition.inputs()) {
    if (argument.metric != nullptr) {
      mark_missing(definition.call_of(argument), table_, missing);
    } else if (argument.is_only_counted) {
      mark_missing_classes(argument.expression, table_, missing);
    } else {
      mark_missing(argument.expression, table_, missing);
    }
  }
  report_missing(missing, table_, definition.formula(), job_);
  return missing;
}

std::vector<Values> Study::argument_values(const Definition& definition,
                                           const MissingRows& missing) const {
  const MissingRows unused = unused_rows(missing, table_, job_.options);
  const auto numbers = [&](const Syntax& expression) {
    return finite_values(expression, definition.name(), table_, unused, job_);
  };
  std::vector<Values> columns;
  const Syntax* last_call = nullptr;
  MetricInputs inputs;
  for (const auto& argument : definition.arguments()) {
    if (argument.metric != nullptr) {
      if (last_call == nullptr || !last_call->same_as(argument.expression)) {
        last_call = &argument.expression;
        inputs = read_inputs(definition.call_of(argument), table_, unused, job_.options.positive,
                             numbers);
        if (!inputs.note.empty()) job_.note({inputs.note});
      }
      columns.push_back(argument.make(inputs.truth, inputs.prediction));
      continue;
    }
    const bool is_text = argument.is_only_counted && is_text_column(argument.expression, table_);
    Values values = is_text ? std::vector(table_.rows(), 1.0) : numbers(argument.expression);
    check_domain(definition, argument, values, table_, unused);
    if (argument.takes_logs) {
      std::vector<double> logs(values.size());
      apply(Op::log, values.data(), values.data(), logs.data(), logs.size());
      values = std::move(logs);
    }
    columns.push_back(std::move(values));
  }
  return columns;
}

// Only ci never needs to tell one row from another that is equal to it.
std::vector<Group> Study::groups(const Definition& definition) const {
  std::vector<Group> found = row_groups(definition);
  if (job_.record.command != "ci") return found;
  for (Group& group : found) {
    auto counted =
        as_confusion_matrix(definition, group.sample(), job_.options.independent, job_.progress);
    if (!counted) continue;
    group.layout = {{}, std::move(counted->design)};
    group.columns = std::move(counted->columns);
  }
  return found;
}

std::vector<Group> Study::row_groups(const Definition& definition) const {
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

Group rearranged(const Group& group, const DesignColumns& design, const std::vector<bool>& keeps) {
  std::vector<Row> rows;
  std::vector<Row> place_of(design.table().rows());
  for (Row place = 0; place < group.layout.design.rows; ++place) {
    if (keeps.empty() || keeps[place])
      place_of[rows.emplace_back(group.layout.table_row(place))] = place;
  }
  if (!std::ranges::is_sorted(rows)) sort_rows(rows);
  Group moved{group.label, group.level, design.arrange(std::move(rows)), {}};
  std::vector<Row> places = moved.layout.rows;
  for (Row& row : places) row = place_of[row];
  for (const Values& column : group.columns) moved.columns.push_back(column.at_rows(places));
  return moved;
}

double cost_of_resample(const Definition& definition, size_t rows) {
  constexpr double kCall = 1e5;
  return static_cast<double>(rows) + (definition.is_function() ? kCall : 0);
}

Result result_for(const Definition& definition, const Group& group) {
  return {.name = definition.name(),
          .formula = definition.formula(),
          .group = group.label,
          .n = static_cast<uint64_t>(group.layout.design.size()),
          .design = describe(group.layout.design)};
}

}  // namespace restrap
