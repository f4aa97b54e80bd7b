#include "table/workbook.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <map>

#include "table/limits.hpp"
#include "table/package.hpp"
#include "table/table_builder.hpp"

namespace restrap {
namespace {

size_t whole_number(std::string_view text, size_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

bool is_date_format(std::string_view code) {
  char closing = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    if (closing != 0) {
      if (code[i] == closing) closing = 0;
    } else if (code[i] == '"' || code[i] == '[') {
      closing = code[i] == '[' ? ']' : '"';
    } else if (code[i] == '\\') {
      ++i;
    } else if (std::string_view("dyDY").find(code[i]) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

// What every sheet refers to.
struct Workbook {
  explicit Workbook(Package& package) {
    std::map<std::string, std::string, std::less<>> targets;
    package.read("xl/_rels/workbook.xml.rels", {[&](const Element& link) {
                   const std::string target(link["Target"]);
                   targets[std::string(link["Id"])] =
                       target.starts_with('/') ? target.substr(1) : "xl/" + target;
                 }});
    package.read("xl/workbook.xml", {[&](const Element& element) {
                   const std::string_view is_1904 = element["date1904"];
                   if (is_1904 == "1" || is_1904 == "true") days_to_1970 = 24107;
                   if (element.name != "sheet") return;
                   const std::string& part = targets[std::string(element["id"])];
                   if (part.find("chartsheets/") != std::string::npos) return;
                   if (!first_shown && !is_one_of(element["state"], {"hidden", "veryhidden"})) {
                     first_shown = names.size();
                   }
                   names.emplace_back(element["name"]);
                   parts.push_back(part);
                 }});
    read_styles(package);
    read_strings(package);
  }

  void read_styles(Package& package) {
    std::map<size_t, bool> custom;
    bool is_in_cell_styles = false;
    const auto open = [&](const Element& element) {
      const size_t id = whole_number(element["numFmtId"], 0);
      if (element.name == "numFmt") custom.emplace(id, is_date_format(element["formatCode"]));
      if (element.name == "cellXfs") is_in_cell_styles = true;
      if (element.name != "xf" || !is_in_cell_styles) return;
      is_date_style.push_back(custom.contains(id) ? custom[id]
                                                  : (id >= 14 && id <= 17) || id == 22);
    };
    const auto close = [&](std::string_view name, std::string_view /*text*/) {
      if (name == "cellXfs") is_in_cell_styles = false;
    };
    package.read("xl/styles.xml", {open, close});
  }

  void read_strings(Package& package) {
    bool is_phonetic = false;
    const auto open = [&](const Element& element) {
      if (element.name == "si") strings.emplace_back();
      if (element.name == "si" || element.name == "rPh") is_phonetic = element.name == "rPh";
    };
    const auto close = [&](std::string_view name, std::string_view text) {
      if (name == "t" && !is_phonetic && !strings.empty()) strings.back() += text;
    };
    package.read("xl/sharedStrings.xml", {open, close});
  }

  std::string date_text(double days) const {
    using namespace std::chrono;
    const sys_time<milliseconds> time(milliseconds(std::llround((days - days_to_1970) * 86.4e6)));
    const sys_days midnight = floor<std::chrono::days>(time);
    const year_month_day date(midnight);
    const hh_mm_ss clock(time - midnight);
    std::string day =
        fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                    static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (time == midnight) return day;
    return fmt::format("{} {:02}:{:02}:{:02}.{:03}", day, clock.hours().count(),
                       clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count());
  }

  std::vector<std::string> names;
  std::vector<std::string> parts;
  std::optional<size_t> first_shown;
  std::vector<std::string> strings;
  std::vector<bool> is_date_style;
  double days_to_1970 = 25569;
};

// Hands on each row of a sheet as the text that a CSV file would have.
class SheetReader {
 public:
  SheetReader(Package& package, const Workbook& book, TableBuilder& builder, char decimal)
      : package_(package), book_(book), builder_(builder), decimal_(decimal) {}

  void open(const Element& element) {
    if (element.name == "row") start_row(whole_number(element["r"], line_ + 1));
    if (element.name == "rPh") is_phonetic_ = true;
    if (element.name != "c") return;
    skip_to(element["r"]);
    const size_t style = whole_number(element["s"], 0);
    is_date_ = style < book_.is_date_style.size() && book_.is_date_style[style];
    type_ = element["t"];
    value_.clear();
    formula_.reset();
    is_phonetic_ = false;
  }

  void close(std::string_view name, std::string_view text) {
    if (name == "v" || (name == "t" && !is_phonetic_)) value_ += text;
    if (name == "f") formula_ = text;
    if (name == "c") add_cell();
    if (name == "row") builder_.add(row_);
  }

 private:
  static constexpr size_t kLastColumn = 16384;

  void start_row(size_t line) {
    row_.clear();
    if (line > line_ + 1) builder_.add(row_);  // blank rows are not stored
    row_.clear();
    row_.line = line_ = line;
  }

  void skip_to(std::string_view reference) {
    size_t column = 0;
    for (const char letter : reference.substr(0, 4)) {
      if (letter >= 'A' && letter <= 'Z') column = 26 * column + (letter - 'A' + 1);
    }
    if (column == 0) column = row_.size() + 1;
    if (column > kLastColumn || column <= row_.size()) package_.refuse_as_damaged();
    package_.spend(column - row_.size());
    while (row_.size() + 1 < column) row_.add("");
  }

  void add_cell() {
    if (value_.empty()) {
      // A formula that was never calculated is not an empty cell.
      if (formula_ && type_ != "str") value_ = "=" + *formula_;
    } else if (type_ == "s") {
      const size_t index = whole_number(value_, SIZE_MAX);
      if (index >= book_.strings.size()) package_.refuse_as_damaged();
      value_ = book_.strings[index];
    } else if (type_ == "b") {
      value_ = value_ == "0" ? "FALSE" : "TRUE";
    } else if (const auto number = parse_cell(value_); number && (type_.empty() || type_ == "n")) {
      const bool is_date = is_date_ && *number >= 1 && *number < 3e6;
      value_ = is_date ? book_.date_text(*number) : fmt::format("{}", *number);
      if (!is_date) std::ranges::replace(value_, '.', decimal_);
    }
    package_.spend(value_.size());
    if (row_.text().size() + value_.size() > kLongestLine) package_.refuse_as_damaged();
    row_.add(value_);
  }

  Package& package_;
  const Workbook& book_;
  TableBuilder& builder_;
  char decimal_;
  TextRow row_;
  uint32_t line_ = 0;
  std::string type_;
  std::string value_;
  std::optional<std::string> formula_;
  bool is_date_ = false;
  bool is_phonetic_ = false;
};

size_t choose_sheet(const Workbook& book, const std::string& wanted, const std::string& source) {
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
    fail("--{} does not apply: {} is a workbook.", file.sep ? "sep" : "encoding", bytes.source());
  }
  std::string packed;
  while (bytes.append_to(packed)) {
  }
  Package package(std::move(packed), bytes.source());
  const Workbook book(package);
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
      fmt::format("This is {}. --sheet chooses among: {}.", source, listed(book.names));
  try {
    TableBuilder builder({.source = source, .decimal = file.decimal}, request);
    SheetReader reader(package, book, builder, file.decimal.value_or('.'));
    const XmlReader events = {
        [&](const Element& element) { reader.open(element); },
        [&](std::string_view name, std::string_view text) { reader.close(name, text); }};
    if (!package.read(book.parts[sheet], events)) package.refuse_as_damaged();
    Table table = builder.finish();
    if (has_others && file.sheet.empty()) table.notes.insert(table.notes.begin(), choice);
    return table;
  } catch (const Error& error) {
    if (!has_others || !file.sheet.empty()) throw;
    fail("{}\n{}", error.what(), choice);
  }
}

}  // namespace restrap
