#include "table/table.hpp"

#include <cmath>
#include <utility>

#include "kernel/reductions.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"
#include "table/delimited.hpp"
#include "table/in_memory.hpp"
#include "table/other_columns.hpp"
#include "table/workbook.hpp"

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
  return start + "Correct the cell. To leave that row out, empty it or give its text to --na." +
         (may_be_heading ? " If that line is the header, name its column in the formula." : "");
}

void refuse_other_formats(const Bytes& bytes) {
  using Format = std::pair<std::string_view, std::string_view>;
  constexpr std::string_view kFrame =
      "The command does not read it, but the Python package takes any pandas, Polars or Arrow "
      "table, and a path that ends in .parquet";
  constexpr std::string_view kUnpack = "Unpack it into standard input, or pack it with gzip";
  for (const auto& [signature, format] : std::initializer_list<std::pair<std::string_view, Format>>{
           {"PAR1", {"a Parquet file", kFrame}},
           {{"ARROW1\0\0", 8}, {"an Arrow file", kFrame}},
           {"\xD0\xCF\x11\xE0",
            {"an old xls workbook, or one with a password", "Save it as plain xlsx or CSV"}},
           {"\x28\xB5\x2F\xFD", {"packed with zstd", kUnpack}},
           {"\3757zXZ", {"packed with xz", kUnpack}},
           {"BZh91AY", {"packed with bzip2", kUnpack}},
           {"%PDF-", {"a PDF file", "Save the table as CSV"}}}) {
    if (bytes.starts_with(signature)) {
      fail("{} is {}. {}.", bytes.source(), format.first, format.second);
    }
  }
}

Table read_file(const File& file, const Request& request) {
  if (file.decimal && file.decimal != '.' && file.decimal != ',') {
    fail("The decimal mark must be a point or a comma.");
  }
  Bytes bytes(file.path, file.poll);
  refuse_other_formats(bytes);
  const bool is_zip = bytes.starts_with("PK\3\4");
  return is_zip ? read_workbook(bytes, file, request) : read_delimited(bytes, file, request);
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
             : "which is a formula's error, not a label. Correct it, or give its text to --na.");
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

Table load_table(const Data& data, const Request& asked) {
  Request request = asked;
  request.na = data.na;
  if (const auto* file = std::get_if<File>(&data.source())) return read_file(*file, request);
  return view_columns(std::get<std::vector<Column>>(data.source()), request);
}

}  // namespace restrap
