#include "io/delimited/tokenizer.hpp"

#include <csv.h>

#include <new>
#include <utility>

#include "io/limits.hpp"

namespace restrap {
namespace {

constexpr unsigned char kLenient = CSV_REPALL_NL | CSV_EMPTY_IS_NULL;
constexpr unsigned char kStrict = kLenient | CSV_STRICT | CSV_STRICT_FINI;

}  // namespace

Tokenizer::Tokenizer(Separator separator, std::string source, Sink sink)
    : separator_(separator),
      skips_empty_cells_(is_aligned(separator)),
      source_(std::move(source)),
      sink_(std::move(sink)) {
  restart();
}

void Tokenizer::restart() {
  parser_.reset(new csv_parser{}, [](csv_parser* ended) {
    csv_free(ended);
    delete ended;
  });
  csv_init(parser_.get(), kStrict);
  csv_set_delim(parser_.get(), skips_empty_cells_ ? '\t' : separator_);
  csv_set_blk_size(parser_.get(), size_t{1} << 16U);
}

void Tokenizer::feed(std::string_view lines) {
  if (skips_empty_cells_) lines = with_tabs_for_gaps(lines);
  while (true) {
    lines.remove_prefix(parse(lines));
    check_sizes(parser_->entry_pos);
    if (lines.empty()) return;
    if (parser_->quoted == 0) {  // a quote inside a plain cell, as in 5" pipe, is only text
      csv_set_opts(parser_.get(), kLenient);
      lines.remove_prefix(parse(lines.substr(0, 1)));
      csv_set_opts(parser_.get(), kStrict);
      continue;
    }
    // Text follows a closing quote. That does no harm in a title or a comment.
    const std::string_view cell(reinterpret_cast<char*>(parser_->entry_buf), parser_->entry_pos);
    if (cell.find_first_of("\r\n") != std::string_view::npos) refuse_open_quote();
    row_.add(cell);
    row_.is_broken = true;
    lines.remove_prefix(std::min(lines.size(), lines.find_first_of("\r\n")));
    restart();
  }
}

void Tokenizer::finish() {
  if (parser_->quoted != 0) refuse_open_quote();
}

size_t Tokenizer::parse(std::string_view text) {
  const auto on_cell = [](void* cell, size_t size, void* self) {
    auto& tokenizer = *static_cast<Tokenizer*>(self);
    tokenizer.failure_.guard([&] { tokenizer.add_cell(static_cast<char*>(cell), size); });
  };
  const auto on_row = [](int terminator, void* self) {
    auto& tokenizer = *static_cast<Tokenizer*>(self);
    tokenizer.failure_.guard([&] { tokenizer.end_row(terminator); });
  };
  const size_t taken = csv_parse(parser_.get(), text.data(), text.size(), on_cell, on_row, this);
  failure_.rethrow();
  if (csv_error(parser_.get()) > CSV_EPARSE) throw std::bad_alloc();
  return taken;
}

// libcsv knows only separators of one character. Spaces within quotes stay as they are.
std::string_view Tokenizer::with_tabs_for_gaps(std::string_view lines) {
  copy_ = lines;
  bool is_quoted = false;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    if (lines[i] == '"') is_quoted = !is_quoted;
    if (lines[i] == '\n' || lines[i] == '\r') is_quoted = false;
    if (lines[i] == ' ' && !is_quoted && (separator_ == kSpaces || lines[i + 1] == ' ')) {
      copy_[i] = '\t';
    }
  }
  return copy_;
}

void Tokenizer::add_cell(const char* text, size_t size) {
  if (text == nullptr && skips_empty_cells_) return;
  row_.add({text, size});
  if (size > kLargestCell || row_.size() > kMostColumns) check_sizes(size);
}

void Tokenizer::end_row(int terminator) {
  const bool ends_pair = terminator == '\n' && follows_return_ && row_.size() == 0;
  follows_return_ = terminator == '\r';
  if (ends_pair) return;
  row_.line = line_++;
  if (row_.text().find('\n') != std::string_view::npos) {
    line_ += std::ranges::count(row_.text(), '\n');
  }
  sink_(row_);
  row_.clear();
}

void Tokenizer::check_sizes(size_t cell_size) const {
  if (cell_size > kLargestCell || row_.text().size() > kLongestLine) {
    fail(
        "Line {} of {} is too long: the limits are {} MB for a cell and {} MB for a row. Look for "
        "a quote that is not closed.",
        line_, source_, kLargestCell / kMegabyte, kLongestLine / kMegabyte);
  }
  if (row_.size() > kMostColumns) {
    fail("Line {} of {} has more than {} columns, which is the limit.", line_, source_,
         with_commas(kMostColumns));
  }
}

void Tokenizer::refuse_open_quote() const {
  fail("Line {} of {} has a quote that is not closed. Close it, or remove it.", line_, source_);
}

}  // namespace restrap
