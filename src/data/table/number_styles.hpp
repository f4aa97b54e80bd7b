#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "data/table/cells.hpp"

namespace restrap {

/// What some cells of one column say about how its numbers are written.
class StyleEvidence {
 public:
  void add(std::string_view cell);

  /// The mark that most of its numbers prove to be the decimal one, if any does.
  std::optional<char> decimal() const;
  bool is_empty() const { return filled_ == 0; }
  bool is_mostly_filled() const { return filled_ > 4 * empty_ || (filled_ > 1 && empty_ == 1); }
  bool has_point() const { return has_point_; }
  /// A negative number such as (1.50).
  bool has_brackets() const { return has_brackets_; }
  /// A number such as 1,234.
  bool has_doubtful_comma() const { return has_doubtful_comma_; }
  bool is_numeric() const { return numbers_ > words_ + truths_; }
  bool is_truth() const { return truths_ > words_ && numbers_ == bits_; }
  /// Whether it holds any text, other than the true and false that programs write.
  bool has_text() const { return words_ > 0 || has_plain_truth_word_; }
  /// `otherwise` gives the decimal mark if the column does not.
  NumberStyle style(NumberStyle otherwise) const;

 private:
  size_t empty_ = 0;
  size_t filled_ = 0;
  size_t numbers_ = 0;
  size_t bits_ = 0;
  size_t points_ = 0;
  size_t commas_ = 0;
  size_t symbols_ = 0;
  size_t truths_ = 0;
  size_t words_ = 0;
  bool has_point_ = false;
  bool has_brackets_ = false;
  bool has_doubtful_comma_ = false;
  bool has_plain_truth_word_ = false;
  std::string_view symbol_;
};

/// The decimal mark for the columns that do not settle theirs, from those that do and from the
/// separator.
NumberStyle style_of_file(std::span<const StyleEvidence> columns, char separator);

/// What to do about a cell that is a number, but not in the column's style. Else empty.
std::string style_remedy(std::string_view cell, const NumberStyle& style);

}  // namespace restrap
