#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/delimited/tokenizer.hpp"
#include "io/layout/frame.hpp"

namespace restrap {

/// Sorts the rows under a file's header into data, rows to pass over, notes below the table, and
/// faults.
class BodyRows {
 public:
  struct Rules {
    std::string source;
    std::optional<Separator> separator;  ///< none for a worksheet
    bool may_stop_short;
    bool blanks_are_missing;  ///< as in a file of one column
  };

  /// The frame and the rows that it was found in must outlive this. `sink` gets the data.
  BodyRows(const Frame& frame, std::span<const TextRow> first_rows, Rules rules,
           Tokenizer::Sink sink);

  /// Leaves some other row in its place.
  void add(TextRow& row);
  /// Says what it left out.
  std::vector<std::string> finish() const;

 private:
  void skip(const TextRow& row);
  bool fits(const TextRow& row) const;
  bool opens_footer(const TextRow& row) const;
  bool continues_footer(const TextRow& row) const;
  void pass_on(TextRow& row);
  [[noreturn]] void refuse(const TextRow& row) const;

  const Frame& frame_;
  const TextRow* header_;
  Rules rules_;
  Tokenizer::Sink sink_;
  std::vector<TextRow> footer_;  ///< rows that are notes, unless more data follows
  TextRow first_comment_;        ///< in a worksheet, where a # means nothing by itself
  size_t comments_ = 0;
  size_t repeated_headers_ = 0;
  uint32_t last_line_ = 0;  ///< of a row that is not blank
  bool follows_gap_ = false;
  bool follows_blank_ = false;
  bool has_data_ = false;
};

/// "Left out lines 2 to 5 of a.csv, a summary: 'Total 7'."
std::string left_out(const TextRow& first, const TextRow& last, std::string_view source,
                     std::string_view what);

}  // namespace restrap
