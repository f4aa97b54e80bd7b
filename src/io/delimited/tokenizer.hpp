#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "io/deferred_failure.hpp"
#include "io/layout/text_row.hpp"

struct csv_parser;

namespace restrap {

/// What stands between cells: a character, or one of these.
using Separator = char;
inline constexpr Separator kSpaces = ' ';       ///< any run of spaces and tabs
inline constexpr Separator kWideGaps = '\x1F';  ///< the same, except for a lone space
inline constexpr Separator kOneColumn = '\x1E';

inline bool is_aligned(Separator separator) {
  return separator == kSpaces || separator == kWideGaps;
}

/// Splits text into rows of cells, blank rows included.
class Tokenizer {
 public:
  /// The sink may swap the row for another, to keep it.
  using Sink = std::function<void(TextRow&)>;

  Tokenizer(Separator separator, std::string source, Sink sink);

  /// Takes whole lines.
  void feed(std::string_view lines);
  void finish();

 private:
  void restart();
  size_t parse(std::string_view text);
  std::string_view with_tabs_for_gaps(std::string_view lines);
  void add_cell(const char* text, size_t size);
  void end_row(int terminator);
  void check_sizes(size_t cell_size) const;
  [[noreturn]] void refuse_open_quote() const;

  Separator separator_;
  bool skips_empty_cells_;
  std::string source_;
  Sink sink_;
  std::shared_ptr<csv_parser> parser_;
  DeferredFailure failure_;
  std::string copy_;
  TextRow row_;
  uint32_t line_ = 1;
  bool follows_return_ = false;
};

}  // namespace restrap
