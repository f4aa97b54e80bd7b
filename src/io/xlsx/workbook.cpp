#include "io/xlsx/workbook.hpp"

#include <algorithm>
#include <cmath>

#include "data/table/times.hpp"
#include "io/layout/table_builder.hpp"
#include "io/limits.hpp"
#include "io/xlsx/workbook_parts.hpp"

namespace restrap {
namespace {

// "C7" is column 3 of line 7. What is left out is 0.
struct Reference {
  explicit Reference(std::string_view text) {
    size_t at = 0;
    for (; at < std::min<size_t>(text.size(), 4) && text[at] >= 'A' && text[at] <= 'Z'; ++at) {
      column = 26 * column + (text[at] - 'A' + 1);
    }
    line = whole_number(text.substr(at), 0);
  }

  size_t column = 0;
  size_t line = 0;
};

// Hands on each row of a sheet as the text that a CSV file would have.
class SheetReader {
 public:
  SheetReader(Package& package, const WorkbookParts& book, TableBuilder& builder, char decimal)
      : package_(package), book_(book), builder_(builder), decimal_(decimal) {}

  void open(const Element& element) {
    if (element.name == "c") return start_cell(element);
    if (element.name == "row") start_row(whole_number(element["r"], line_ + 1));
    if (element.name == "rPh") is_phonetic_ = true;
    if (element.name == "mergeCell") add_merge(element["ref"]);
  }

  void close(std::string_view name, std::string_view text) {
    if (name == "v") value_ = text;
    if (name == "t" && !is_phonetic_) inline_text_ += text;
    if (name == "f") formula_ = text;
    if (name == "c") add_cell();
    if (name == "row") builder_.add(row_);
  }

  const TableBuilder::Layout& layout() const { return layout_; }

 private:
  static constexpr size_t kLastColumn = 16384;
  static constexpr double kDay = 86400;

  void start_row(size_t line) {
    row_.clear();
    if (line > line_ + 1) builder_.add(row_);  // blank rows are not stored
    row_.clear();
    row_.line = line_ = line;
  }

  void start_cell(const Element& cell) {
    skip_to(Reference(cell["r"]).column);
    const size_t style = whole_number(cell["s"], 0);
    format_ = style < book_.formats.size() ? book_.formats[style] : CellFormat::number;
    type_ = cell["t"];
    value_.clear();
    inline_text_.clear();
    formula_.reset();
    is_phonetic_ = false;
  }

  void skip_to(size_t column) {
    if (column == 0) column = row_.size() + 1;
    if (column > kLastColumn || column <= row_.size()) package_.refuse_as_damaged();
    package_.spend(column - row_.size());
    while (row_.size() + 1 < column) row_.add("");
  }

  void add_merge(std::string_view range) {
    const Reference first(range);
    const Reference last(range.substr(range.find(':') + 1));
    if (last.line > first.line) layout_.merges.push_back({first.column - 1, first.line, last.line});
  }

  // XlsxWriter, which pandas and Polars use, saves 0 for every formula.
  bool lacks_result() const {
    return formula_ &&
           (value_.empty() ? type_ != "str" : value_ == "0" && book_.awaits_calculation);
  }

  void add_cell() {
    if (!inline_text_.empty() && (type_ == "inlineStr" || value_.empty())) value_ = inline_text_;
    if (lacks_result() || type_ == "e") layout_.faults.push_back({row_.size(), line_});
    if (lacks_result()) {
      value_ = "=" + *formula_;
    } else if (value_.empty()) {
      return row_.add("");
    } else if (type_.empty() || type_ == "n") {
      const auto number = parse_cell(value_);
      if (number && remainder_of(value_, *number) == 0) value_ = number_text(*number);
    } else if (type_ == "d") {
      value_ = iso_text(value_);
    } else if (type_ == "s") {
      const size_t index = whole_number(value_, SIZE_MAX);
      if (index >= book_.strings.size()) package_.refuse_as_damaged();
      value_ = book_.strings[index];
    } else if (type_ == "b") {
      value_ = is_one_of(value_, {"0", "false"}) ? "FALSE" : "TRUE";
    } else {
      value_ = unescaped(value_);
    }
    package_.spend(value_.size());
    if (row_.text().size() + value_.size() > kLongestLine) package_.refuse_as_damaged();
    row_.add(value_);
  }

  std::string number_text(double number) {
    constexpr double kFirstDay = -693'593;  // the start of the year 1
    constexpr double kLastDay = 2'958'466;  // the end of the year 9999
    if (format_ == CellFormat::date && number >= kFirstDay && number < kLastDay) {
      return date_text(number, book_.counts_from_1904);
    }
    return format_ == CellFormat::time ? seconds_text(number * kDay) : plain_text(number);
  }

  // The same for a date, a time or a duration that was saved as ISO 8601 has it.
  std::string iso_text(const std::string& text) {
    if (const auto seconds = iso_duration(text)) return seconds_text(*seconds);
    const auto seconds = iso_date(text);
    if (!seconds) return text;
    if (format_ != CellFormat::time) return date_text(*seconds);
    return seconds_text(*seconds - kDay * std::floor(*seconds / kDay));
  }

  std::string seconds_text(double seconds) {
    layout_.columns_of_seconds.insert(row_.size());
    return plain_text(std::round(seconds * 1e6) / 1e6);
  }

  std::string plain_text(double number) const {
    std::string text = fmt::format("{}", number);
    std::ranges::replace(text, '.', decimal_);
    return text;
  }

  Package& package_;
  const WorkbookParts& book_;
  TableBuilder& builder_;
  char decimal_;
  TableBuilder::Layout layout_;
  TextRow row_;
  uint32_t line_ = 0;
  std::string type_;
  std::string value_;
  std::string inline_text_;
  std::optional<std::string> formula_;
  CellFormat format_ = CellFormat::number;
  bool is_phonetic_ = false;
};

size_t choose_sheet(const WorkbookParts& book, const std::string& wanted,
                    const std::string& source) {
  if (wanted.empty()) return book.first_shown.value_or(0);
  if (const auto found = find_name(book.names, wanted)) return *found;
  const bool is_number = wanted.find_first_not_of("0123456789") == std::string::npos;
  const size_t number = is_number ? whole_number(wanted, 0) : 0;
  if (number >= 1 && number <= book.names.size()) return number - 1;
  fail("{} has no sheet {}.{} Its sheets are: {}.", source, in_quotes(wanted),
       did_you_mean(book.names, wanted), listed(book.names));
}

}  // namespace

Table read_workbook(Bytes& bytes, const File& file, const Request& request) {
  if (file.sep || !file.encoding.empty()) {
    fail("⟦{}⟧ does not apply: {} is a workbook.", file.sep ? "sep" : "encoding", bytes.source());
  }
  std::string packed;
  while (bytes.append_to(packed)) {
  }
  Package package(std::move(packed), bytes.source());
  const WorkbookParts book(package);
  if (book.names.empty()) {
    fail("{} is a zip file, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV.",
         bytes.source());
  }
  const size_t sheet = choose_sheet(book, file.sheet, bytes.source());
  const bool has_others = book.names.size() > 1;
  const std::string source =
      has_others ? fmt::format("sheet {} of {}", in_quotes(book.names[sheet]), bytes.source())
                 : bytes.source();
  const std::string choice =
      fmt::format("This is {}. ⟦sheet⟧ chooses among: {}.", source, listed(book.names));
  try {
    TableBuilder builder({.source = source, .decimal = file.decimal}, request);
    SheetReader reader(package, book, builder, file.decimal.value_or('.'));
    const XmlReader events = {
        [&](const Element& element) { reader.open(element); },
        [&](std::string_view name, std::string_view text) { reader.close(name, text); }};
    if (!package.read(book.sheets[sheet], events)) package.refuse_as_damaged();
    Table table = builder.finish(reader.layout());
    if (has_others && file.sheet.empty()) table.notes.insert(table.notes.begin(), choice);
    return table;
  } catch (const Error& error) {
    if (!has_others || !file.sheet.empty()) throw;
    fail("{}\n{}", error.text(), choice);
  }
}

}  // namespace restrap
