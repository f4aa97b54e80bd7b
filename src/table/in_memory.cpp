#include "table/in_memory.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/reductions.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"

namespace restrap {
namespace {

TableColumn view(std::span<const std::string> texts, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  constexpr size_t kEnoughToTell = 1000;
  if (!builder.wants_numbers && !builder.wants_labels) return {};
  StyleEvidence evidence;
  for (const std::string& text : texts.first(std::min(texts.size(), kEnoughToTell))) {
    evidence.add(trimmed(text));
  }
  builder.prepare(evidence, evidence.style({'.', false}));
  for (const std::string& text : texts) builder.add(trimmed(text));
  return builder.finish(name, notes);
}

TableColumn view(std::span<const double> numbers, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  if (builder.wants_labels) builder.add_labels(numbers);
  TableColumn column = builder.finish(name, notes);
  column.numbers = Values(numbers);
  column.has_number = true;
  if (builder.wants_numbers && !all_finite(numbers)) {
    const auto infinite = std::ranges::find_if(numbers, [](double x) { return std::isinf(x); });
    if (infinite != numbers.end()) {
      column.first_text = {static_cast<size_t>(infinite - numbers.begin()),
                           fmt::format("{}", *infinite)};
    }
  }
  return column;
}

TableColumn view(const Column::Deferred& deferred, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  if (!builder.wants_numbers && !builder.wants_labels) return {};
  builder.only_empty_is_missing = true;  // a data frame has a marker of its own
  return std::visit([&](auto cells) { return view(cells, builder, name, notes); },
                    deferred.load(builder.wants_labels));
}

void pad(TableColumn& column, const ColumnBuilder& builder, size_t rows) {
  if (builder.wants_labels) column.labels.codes.resize(rows, Labels::kMissing);
  if (!builder.wants_numbers) return;
  std::vector<double> numbers(column.numbers.begin(), column.numbers.end());
  numbers.resize(rows, kNaN);
  column.numbers = std::move(numbers);
}

size_t length(const Column& column) {
  return std::visit([](const auto& values) { return values.size(); }, column.values);
}

}  // namespace

Table view_columns(std::span<const Column> columns, const Request& request) {
  size_t rows = columns.empty() ? 0 : length(columns[0]);
  for (const Column& column : columns) {
    if (request.uneven_columns) rows = std::max(rows, length(column));
  }
  if (rows >= UINT32_MAX) fail("The data has {} rows; the limit is 4 billion.", rows);
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (length(column) != rows && !request.uneven_columns) {
      fail("Column {} has {} values but column {} has {}. They must be equally long.",
           in_quotes(column.name), length(column), in_quotes(columns[0].name), rows);
    }
    names.push_back(column.name);
  }
  auto builders = builders_for(names, request);
  std::vector<TableColumn> viewed;
  std::vector<std::string> notes;
  for (size_t i = 0; i < columns.size(); ++i) {
    viewed.push_back(
        std::visit([&](const auto& values) { return view(values, builders[i], names[i], notes); },
                   columns[i].values));
    if (length(columns[i]) < rows) pad(viewed.back(), builders[i], rows);
  }
  Table table("the data", std::move(names), std::move(viewed), rows, {});
  table.notes = std::move(notes);
  return table;
}

}  // namespace restrap
