#include "data/table/in_memory.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "data/table/other_columns.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

void prepare(ColumnBuilder& builder, std::span<const std::string> texts, size_t rows) {
  constexpr size_t kEnoughToTell = 1000;
  StyleEvidence evidence;
  for (const std::string& text : texts.first(std::min(texts.size(), kEnoughToTell))) {
    const bool is_code = builder.missing_codes && builder.missing_codes->has_text(trimmed(text));
    evidence.add(is_code ? "" : trimmed(text));
  }
  builder.prepare(evidence, evidence.style({'.', false}));
  builder.reserve(rows);
}

TableColumn view(std::span<const std::string> texts, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  if (!builder.wants_numbers && !builder.wants_labels) return {};
  prepare(builder, texts, texts.size());
  for (const std::string& text : texts) builder.add(trimmed(text));
  return builder.finish(name, notes);
}

// Libraries sort levels that were given no order: as numbers, by their bytes, or ignoring case.
bool are_sorted(std::span<const std::string> levels) {
  const auto number = [](const std::string& level) { return parse_cell(level); };
  if (std::ranges::all_of(levels, [&](const auto& level) { return number(level).has_value(); })) {
    return std::ranges::is_sorted(levels, {}, number);
  }
  return std::ranges::is_sorted(levels) || std::ranges::is_sorted(levels, {}, folded);
}

bool declares_order(const Column::Coded& coded) {
  using Order = Column::Coded::Order;
  return coded.is_category && (coded.order == Order::ranked ||
                               (coded.order == Order::declared && !are_sorted(coded.levels)));
}

TableColumn view(const Column::Coded& coded, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  constexpr Row kUnseen = UINT32_MAX;
  const auto [places, levels, is_category, order, is_dated] = coded;
  builder.wants_labels = builder.wants_labels || (is_category && builder.wants_labels_of_text);
  prepare(builder, levels, places.size());
  std::vector<Row> first_rows(levels.size() + 1, kUnseen);  // the first is for the missing
  for (Row row = 0; row < places.size(); ++row) {
    const size_t place = std::max<int64_t>(places[row], -1) + 1;
    if (place > levels.size()) fail("Column {} has no level {}.", in_quotes(name), places[row]);
    if (first_rows[place] != kUnseen) {
      builder.repeat(first_rows[place]);
    } else {
      first_rows[place] = row;
      builder.add(place == 0 ? "" : trimmed(levels[place - 1]));
    }
  }
  TableColumn column = builder.finish(name, notes);
  column.is_category = is_category;
  column.is_dated = is_dated;
  if (!builder.wants_labels || !declares_order(coded)) return column;
  for (const Row row : std::span(first_rows).subspan(1)) {
    if (row == kUnseen || column.labels.codes[row] == Labels::kMissing) continue;
    column.first_level = column.labels.levels[column.labels.codes[row]];
    break;
  }
  return column;
}

Values without_codes(const Column::Converted& converted, const MissingCodes* codes) {
  if (codes == nullptr || codes->numbers().empty()) return Values(converted.values);
  std::vector<double> kept(converted.values.begin(), converted.values.end());
  for (const double code : codes->numbers()) {
    std::ranges::replace(kept, rounded_to_bits(code, converted.bits), kNaN);
  }
  return kept;
}

TableColumn view(const Column::Converted& converted, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  const bool is_used = builder.wants_numbers || builder.wants_labels;
  const Values numbers = without_codes(converted, is_used ? builder.missing_codes.get() : nullptr);
  if (builder.wants_labels) {
    builder.add_labels(builder.labels_are_names ? converted.values : numbers, converted.remainders);
  }
  TableColumn column = builder.finish(name, notes);
  column.numbers = numbers;
  column.remainders = Values(converted.remainders);
  column.bits = converted.bits;
  column.has_number = true;
  if (builder.wants_numbers && !all_finite(numbers)) {
    const auto* infinite = std::ranges::find_if(numbers, [](double x) { return std::isinf(x); });
    if (infinite != numbers.end()) {
      column.first_text = {static_cast<size_t>(infinite - numbers.begin()),
                           fmt::format("{}", *infinite)};
    }
  }
  return column;
}

TableColumn view(std::span<const double> numbers, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  return view(Column::Converted{numbers}, builder, name, notes);
}

TableColumn view(const Column::Cells& made, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  // A data frame has a marker of its own for a gap, and its owner's groups are as they are spelled.
  builder.only_empty_is_missing = true;
  builder.merges_spellings = false;
  return std::visit([&](auto cells) { return view(cells, builder, name, notes); }, made);
}

TableColumn view(const Column::Deferred& deferred, ColumnBuilder& builder, std::string_view name,
                 std::vector<std::string>& notes) {
  if (!builder.wants_numbers && !builder.wants_labels) return {};
  return view(deferred.load(builder.wants_labels), builder, name, notes);
}

template <class Cell>
std::optional<std::span<const Cell>> first_cells(std::span<const Cell> cells, size_t rows) {
  return cells.first(rows);
}

std::optional<Column::Coded> first_cells(Column::Coded coded, size_t rows) {
  coded.places = coded.places.first(rows);
  return coded;
}

std::optional<Column::Converted> first_cells(Column::Converted converted, size_t rows) {
  converted.values = converted.values.first(rows);
  if (!converted.remainders.empty()) converted.remainders = converted.remainders.first(rows);
  return converted;
}

std::optional<Column::Cells> first_cells(const Column::Deferred& deferred, size_t rows) {
  if (deferred.peek) return deferred.peek(rows);
  return std::visit([&](auto cells) { return Column::Cells(*first_cells(cells, rows)); },
                    deferred.load(true));
}

void pad(TableColumn& column, const ColumnBuilder& builder, size_t rows) {
  if (builder.wants_labels) column.labels.codes.resize(rows, Labels::kMissing);
  if (!builder.wants_numbers) return;
  const auto padded = [rows](const Values& values, double filler) {
    std::vector<double> longer(values.begin(), values.end());
    longer.resize(rows, filler);
    return longer;
  };
  column.numbers = padded(column.numbers, kNaN);
  if (!column.remainders.empty()) column.remainders = padded(column.remainders, 0);
}

size_t length(const Column& column) {
  return std::visit([](const auto& values) { return values.size(); }, column.values);
}

bool is_index(const Column& column) {
  const auto* deferred = std::get_if<Column::Deferred>(&column.values);
  return deferred != nullptr && deferred->is_index;
}

OtherColumn as_other(const Column& column, size_t all_rows,
                     const std::shared_ptr<const MissingCodes>& codes) {
  const auto read = [column, codes](size_t rows, bool with_numbers) -> std::optional<TableColumn> {
    ColumnBuilder builder;
    builder.missing_codes = codes;
    builder.wants_labels = true;
    builder.wants_numbers = with_numbers;
    std::vector<std::string> unsaid;
    const auto view_first = [&](const auto& values) {
      const auto cells = first_cells(values, std::min(rows, values.size()));
      return cells ? std::optional(view(*cells, builder, column.name, unsaid)) : std::nullopt;
    };
    try {
      std::optional<TableColumn> viewed = std::visit(view_first, column.values);
      if (viewed && length(column) < rows) pad(*viewed, builder, rows);
      return viewed;
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  const auto numbers = [column, codes, read] {
    const auto first = read(1, true);
    if (!first || !first->has_number) return std::vector<double>();
    ColumnBuilder builder;
    builder.missing_codes = codes;
    builder.wants_numbers = true;
    std::vector<std::string> unsaid;
    try {
      const Values all = std::visit(
          [&](const auto& values) { return view(values, builder, column.name, unsaid).numbers; },
          column.values);
      return std::vector(all.begin(), all.end());
    } catch (const Error&) {
      return std::vector<double>();
    }
  };
  return {column.name, all_rows, read, numbers};
}

}  // namespace

Table view_columns(std::span<const Column> all_columns, const Request& request) {
  std::vector<std::reference_wrapper<const Column>> columns;
  std::ranges::remove_copy_if(all_columns, std::back_inserter(columns), is_index);
  size_t rows = columns.empty() ? 0 : length(columns[0]);
  for (const Column& column : columns) {
    if (request.uneven_columns) rows = std::max(rows, length(column));
  }
  if (rows >= UINT32_MAX) fail("The data has {} rows; the limit is 4 billion.", rows);
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (length(column) != rows && !request.uneven_columns) {
      fail("Column {} has {} values but column {} has {}. They must be equally long.",
           in_quotes(column.name), length(column), in_quotes(names[0]), rows);
    }
    names.push_back(column.name);
  }
  auto builders = builders_for(names, request);
  std::vector<TableColumn> viewed;
  std::vector<std::string> notes;
  for (size_t i = 0; i < columns.size(); ++i) {
    viewed.push_back(
        std::visit([&](const auto& values) { return view(values, builders[i], names[i], notes); },
                   columns[i].get().values));
    if (length(columns[i]) < rows) pad(viewed.back(), builders[i], rows);
  }
  std::vector<OtherColumn> others;
  const auto codes = builders.empty() ? nullptr : builders[0].missing_codes;
  for (const Column& column : all_columns) {
    if (is_index(column) && request.keeps_whole != nullptr)
      others.push_back(as_other(column, rows, codes));
  }
  for (const size_t place : places_of_others(names, request)) {
    others.push_back(as_other(columns[place], rows, codes));
  }
  Table table("the data", std::move(names), std::move(viewed), rows, {});
  table.notes = std::move(notes);
  table.offer(std::move(others));
  return table;
}

}  // namespace restrap
