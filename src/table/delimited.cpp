#include "table/delimited.hpp"

#include <csv.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>

#include "support/fail.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"

namespace restrap {
namespace {

char separator_of(std::string_view start) {
  start.remove_prefix(std::min(start.size(), start.find_first_not_of("\r\n")));
  const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
  return line.find('\t') != std::string_view::npos ? '\t' : ',';
}

class RowCollector {
 public:
  RowCollector(std::string source, const Request& request)
      : source_(std::move(source)), request_(request) {}

  void field(std::string_view text) {
    if (fields_ == 0) row_line_ = line_;
    line_ += std::count(text.begin(), text.end(), '\n');
    if (builders_.empty()) {
      names_.emplace_back(text);
    } else if (fields_ < builders_.size()) {
      builders_[fields_].add(text);
    }
    ++fields_;
  }

  void row_end(int terminator) {
    const bool second_of_pair = terminator == '\n' && last_terminator_ == '\r' && fields_ == 0;
    last_terminator_ = terminator;
    line_ += second_of_pair ? 0 : 1;
    if (fields_ == 0) return;
    while (request_.uneven_columns && fields_ < builders_.size()) builders_[fields_++].add("");
    if (builders_.empty()) {
      start_table();
    } else if (fields_ == builders_.size()) {
      lines_.push_back(row_line_);
    } else {
      fail("Line {} of {} has {}, but the first row has {}. Check that line's separators.",
           row_line_, source_, counted(static_cast<double>(fields_), "cell"), builders_.size());
    }
    fields_ = 0;
  }

  uint32_t line() const { return fields_ == 0 ? line_ : row_line_; }

  Table finish() {
    std::vector<TableColumn> columns;
    for (ColumnBuilder& builder : builders_) columns.push_back(builder.finish());
    const size_t rows = lines_.size();
    return {source_, std::move(names_), std::move(columns), rows, std::move(lines_)};
  }

 private:
  void start_table() {
    const std::vector<std::string> first_row = names_;
    const bool is_data = std::ranges::all_of(
        first_row, [](const std::string& cell) { return parse_cell(cell).has_value(); });
    for (size_t i = 0; is_data && i < names_.size(); ++i) {
      names_[i] = names_.size() == 1 ? "x" : fmt::format("x{}", i + 1);
    }
    builders_ = builders_for(names_, request_);
    if (!is_data) return;
    for (size_t i = 0; i < first_row.size(); ++i) builders_[i].add(first_row[i]);
    lines_.push_back(row_line_);
  }

  std::string source_;
  const Request& request_;
  std::vector<std::string> names_;
  std::vector<ColumnBuilder> builders_;
  std::vector<uint32_t> lines_;
  size_t fields_ = 0;
  uint32_t line_ = 1;
  uint32_t row_line_ = 1;
  int last_terminator_ = 0;
};

// Exceptions must not cross libcsv's C frames, so the first one waits here.
struct Callbacks {
  RowCollector rows;
  std::exception_ptr failure{};

  template <class Step>
  static void guarded(void* self, Step step) {
    auto& callbacks = *static_cast<Callbacks*>(self);
    try {
      if (!callbacks.failure) step(callbacks.rows);
    } catch (...) {
      callbacks.failure = std::current_exception();
    }
  }
  static void field(void* text, size_t size, void* self) {
    guarded(self, [&](RowCollector& rows) { rows.field({static_cast<char*>(text), size}); });
  }
  static void row_end(int terminator, void* self) {
    guarded(self, [&](RowCollector& rows) { rows.row_end(terminator); });
  }
};

}  // namespace

Table read_delimited(const File& file, const Request& request) {
  const bool is_stdin = file.path == "-";
  const std::string source = is_stdin ? "standard input" : printable(file.path);
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(
      is_stdin ? nullptr : std::fopen(file.path.c_str(), "rb"), std::fclose);
  FILE* const input = is_stdin ? stdin : opened.get();
  if (input == nullptr) fail("Cannot open {}: {}.", source, std::strerror(errno));

  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> release(&parser, csv_free);
  Callbacks callbacks{{source, request}};
  const auto check = [&](bool parsed) {
    if (callbacks.failure) std::rethrow_exception(callbacks.failure);
    if (!parsed)
      fail("Line {} of {} has a stray or unclosed quote.", callbacks.rows.line(), source);
  };

  std::vector<char> buffer(size_t{1} << 16U);
  bool first = true;
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), input)) {
    std::string_view text(buffer.data(), size);
    if (std::exchange(first, false)) {
      if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
      csv_set_delim(&parser, file.sep.value_or(separator_of(text)));
    }
    check(csv_parse(&parser, text.data(), text.size(), Callbacks::field, Callbacks::row_end,
                    &callbacks) == text.size());
  }
  if (std::ferror(input) != 0) fail("Cannot read {}: {}.", source, std::strerror(errno));
  check(csv_fini(&parser, Callbacks::field, Callbacks::row_end, &callbacks) == 0);
  return callbacks.rows.finish();
}

}  // namespace restrap
