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

size_t length(const Column& column) {
  return std::visit([](auto values) { return values.size(); }, column.values);
}

}  // namespace

Table view_columns(std::span<const Column> columns, const Request& request) {
  const size_t rows = columns.empty() ? 0 : length(columns[0]);
  if (rows >= UINT32_MAX) fail("The data has {} rows; the limit is 4 billion.", rows);
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (length(column) != rows) {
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
        std::visit([&](auto values) { return view(values, builders[i], names[i], notes); },
                   columns[i].values));
  }
  Table table("the data", std::move(names), std::move(viewed), rows, {});
  table.notes = std::move(notes);
  return table;
}

}  // namespace restrap
