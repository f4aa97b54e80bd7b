#include "data/table/table.hpp"
#include "restrap/internal/columns.hpp"

#include <cmath>
#include <utility>

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "restrap/internal/fail.hpp"

#include "data/table/in_memory.hpp"
#include "data/table/other_columns.hpp"

namespace restrap {
namespace {

constexpr std::string_view kUnsavedFormula =
    "which is a formula with no saved value. Open the file in a spreadsheet program, have it "
    "recalculate, and save it.";

std::string remedy_for_text(std::string_view name, const TableColumn& column, bool is_file) {
  const TableColumn::Cell& cell = *column.first_text;
  if (is_file && cell.text.starts_with('=')) return std::string(kUnsavedFormula);
  const std::string start = "which is not a finite number. ";
  if (!column.has_number) {
    return start + fmt::format("A text column can be compared, as in mean({} == \"{}\").",
                               printable(name), printable(cell.text.substr(0, 40)));
  }
  const bool may_be_heading = is_file && cell.row < 5 && !looks_like_number(cell.text);
  return start + "Correct the cell. To leave that row out, empty it or give its text to ⟦na⟧." +
         (may_be_heading ? " If that line is the header, name its column in the formula." : "");
}

}  // namespace

void MissingRows::add(const Values& numbers) {
  if (all_finite(numbers)) return;
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (std::isnan(numbers[row])) mark(row, numbers.size());
  }
}

void MissingRows::add(const Labels& labels) {
  for (size_t row = 0; row < labels.codes.size(); ++row) {
    if (labels.codes[row] == Labels::kMissing) mark(row, labels.codes.size());
  }
}

void MissingRows::mark(size_t row, size_t rows) {
  marked_.resize(rows);
  marked_[row] = true;
}

Table::Table(std::string source, std::vector<std::string> names, std::vector<TableColumn> columns,
             size_t rows, std::vector<uint32_t> lines)
    : source_(std::move(source)),
      names_(std::move(names)),
      columns_(std::move(columns)),
      rows_(rows),
      lines_(std::move(lines)) {
  if (rows_ == 0) fail("{} has no rows of data.", source_);
  std::vector<std::string> repeated;
  for (size_t index = 0; index < names_.size(); ++index) {
    if (!places_.emplace(names_[index], index).second) repeated.push_back(names_[index]);
  }
  for (const std::string& name : repeated) places_.erase(name);
}

std::optional<size_t> Table::find(std::string_view name) const {
  const auto found = places_.find(std::string(name));
  return found != places_.end() ? found->second : find_name(names_, name);
}

const TableColumn& Table::column(std::string_view name) const {
  const Request::Use use = {std::string(name)};
  const auto found = places_.find(use.column);
  return columns_[found != places_.end() ? found->second : find_column(names_, use)];
}

const Values& Table::numbers(std::string_view name) const {
  const TableColumn& found = column(name);
  if (const auto& cell = found.first_text) {
    fail("Column {} has {} in {}, {}", in_quotes(name), in_quotes(cell->text), place(cell->row),
         cell->remedy.empty() ? remedy_for_text(name, found, is_file()) : cell->remedy);
  }
  return found.numbers;
}

const Labels& Table::labels(std::string_view name) const {
  const TableColumn& found = column(name);
  if (const auto& cell = found.first_fault) {
    fail("Column {} has {} in {}, {}", in_quotes(name), in_quotes(cell->text), place(cell->row),
         cell->text.starts_with('=')
             ? kUnsavedFormula
             : "which is a formula's error, not a label. Correct it, or give its text to ⟦na⟧.");
  }
  return found.labels;
}

std::span<const OtherColumn> Table::others() const {
  return others_ ? std::span(*others_) : std::span<const OtherColumn>();
}

void Table::offer(std::vector<OtherColumn> others) {
  others_ = std::make_shared<const std::vector<OtherColumn>>(std::move(others));
}

std::string Table::place(size_t row) const {
  return lines_.empty() ? fmt::format("row {}", row + 1)
                        : fmt::format("line {} of {}", lines_[row], source_);
}

std::pair<size_t, std::vector<FileColumn>> read_columns(const Data& data) {
  const Table table = load_table(data, {.uses = {}, .all_either = true});
  std::vector<FileColumn> all;
  for (const std::string& name : table.names()) {
    const TableColumn& column = table.column(name);
    try {
      all.push_back(column.first_text
                        ? FileColumn{name, {}, {}, table.labels(name).codes, column.labels.levels}
                        : FileColumn{name, column.numbers, column.remainders});
    } catch (const Error& error) {
      all.push_back({.name = name, .refusal = error.text()});
    }
  }
  return {table.rows(), std::move(all)};
}

Table load_table(const Data& data, const Request& asked) {
  Request request = asked;
  request.na = data.na;
  if (const auto* file = std::get_if<File>(&data.source())) return data.reader()(*file, request);
  return view_columns(std::get<std::vector<Column>>(data.source()), request);
}

}  // namespace restrap
