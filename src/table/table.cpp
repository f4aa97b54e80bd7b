#include "table/table.hpp"

#include <cmath>
#include <utility>

#include "kernel/reductions.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"
#include "table/delimited.hpp"
#include "table/in_memory.hpp"

namespace restrap {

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
}

const TableColumn& Table::column(std::string_view name) const {
  return columns_[find_column(names_, {std::string(name)})];
}

const Values& Table::numbers(std::string_view name) const {
  const TableColumn& found = column(name);
  if (const auto& cell = found.first_text) {
    fail("Column {} has {} in {}, which is not a finite number. {}", in_quotes(name),
         in_quotes(cell->text), place(cell->row),
         found.has_number ? "Correct the cell, or empty it to leave that row out."
                          : fmt::format("A text column can be compared, as in mean({} == \"{}\").",
                                        printable(name), printable(cell->text.substr(0, 40))));
  }
  return found.numbers;
}

std::string Table::place(size_t row) const {
  return lines_.empty() ? fmt::format("row {}", row + 1)
                        : fmt::format("line {} of {}", lines_[row], source_);
}

Table load_table(const Data& data, const Request& request) {
  if (const auto* file = std::get_if<File>(&data.source())) return read_delimited(*file, request);
  return view_columns(std::get<std::vector<Column>>(data.source()), request);
}

}  // namespace restrap
