#include "io/layout/body_rows.hpp"

#include <algorithm>
#include <utility>

#include "data/table/cells.hpp"
#include "io/layout/surroundings.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

BodyRows::BodyRows(const Frame& frame, std::span<const TextRow> first_rows, Rules rules,
                   Tokenizer::Sink sink)
    : frame_(frame),
      header_(frame.header ? &first_rows[*frame.header] : nullptr),
      rules_(std::move(rules)),
      sink_(std::move(sink)) {}

[[gnu::flatten]] void BodyRows::add(TextRow& row) {
  constexpr uint32_t kLongestGap = 100;
  if (frame_.skips(row)) return skip(row);
  if (!follows_gap_ && footer_.empty() && row.size() == frame_.width &&
      !row[frame_.width - 1].empty()) {
    last_line_ = row.line;
    row.blanks_above = 0;
    return pass_on(row);  // as nearly every row is
  }
  const bool marks_gap =
      has_data_ && follows_blank_ && rules_.blanks_are_missing && row.line > last_line_;
  row.blanks_above = marks_gap ? std::min(row.line - last_line_ - 1, kLongestGap) : 0;
  last_line_ = row.line;
  const bool is_note = footer_.empty() ? opens_footer(row) : continues_footer(row);
  follows_gap_ = follows_blank_ = false;
  if (is_note) return footer_.push_back(row);
  for (TextRow& held : footer_) pass_on(held);
  footer_.clear();
  pass_on(row);
}

// "#7,1.5" among "a6,1.2" and "a8,1.9" could be a sample, or one that was struck out.
void BodyRows::skip(const TextRow& row) {
  follows_gap_ = true;
  follows_blank_ = row.is_blank();
  if (row.is_blank()) return;
  last_line_ = row.line;
  const std::string_view first = row[0];
  if (!first.starts_with('#')) return;
  if (!rules_.separator && comments_++ == 0) first_comment_ = row;
  if (first.starts_with("# ") || frame_.holds_numbers[0] || row.size() != frame_.width) return;
  for (size_t cell = 1; cell < frame_.width; ++cell) {
    if (!frame_.holds_numbers[cell] || !looks_like_number(row[cell])) continue;
    if (first == "#" && rules_.separator == kSpaces) return;
    fail(
        "Line {} of {} is {}, which could be data or a comment. For data, remove the #. For a "
        "comment, put a space after it.",
        row.line, rules_.source, row.shown());
  }
}

bool BodyRows::fits(const TextRow& row) const {
  if (row.is_broken) return false;
  if (row.size() == frame_.width || !rules_.separator) return true;
  // Among spaces, nothing shows which cell is the empty one.
  if (row.size() < frame_.width) return rules_.may_stop_short && !is_aligned(*rules_.separator);
  const size_t last = row.extent() - 1;
  return last < frame_.width && (header_ == nullptr || !frame_.names[last].empty());
}

// A last row that is merely short may be a file that was cut off, so it takes a gap or a mark.
bool BodyRows::opens_footer(const TextRow& row) const {
  const bool is_narrow = row[0].size() + row[1].size() == row.text().size() &&
                         (frame_.width > 2 || (frame_.width == 2 && row[1].empty()));
  if (!has_data_ || !(follows_gap_ || is_narrow || !fits(row))) return false;
  const bool is_marked = is_marked_as_note(row);
  if (!is_marked && !(follows_gap_ && is_narrow)) return false;
  const bool could_be_data = fits(row) && is_data_row(row, frame_.holds_numbers);
  return !could_be_data || (follows_gap_ && is_narrow && is_marked);
}

bool BodyRows::continues_footer(const TextRow& row) const {
  constexpr size_t kLongestFooter = 200;
  if (footer_.size() >= kLongestFooter) return false;
  if (!fits(row) || (is_marked_as_note(row) && row.extent() < frame_.width)) return true;
  // A full row is data even with a bad cell, so that the cell is reported.
  return !is_data_row(row, frame_.holds_numbers) && (row.extent() <= 2 || is_marked_as_note(row));
}

void BodyRows::pass_on(TextRow& row) {
  if (header_ != nullptr && row.text() == header_->text() && row[0] == (*header_)[0] &&
      !looks_like_number(row[row.extent() - 1]) && frame_.width > 1) {
    ++repeated_headers_;
    return;
  }
  if (!fits(row)) refuse(row);
  has_data_ = true;
  sink_(row);
}

void BodyRows::refuse(const TextRow& row) const {
  if (row.is_broken) {
    fail("Line {} of {} has text after a closing quote. Within quotes, write a quote twice.",
         row.line, rules_.source);
  }
  std::string_view remedy = "Put quotes around a cell that has the separator in it";
  if (row.size() < frame_.width) {
    remedy = is_aligned(*rules_.separator) ? "Write NA for a missing value"
                                           : "Give it the missing cells";
  }
  fail("Line {} of {} has {}, but the table has {}: {}. {}, or start the line with # to skip it.",
       row.line, rules_.source, counted(static_cast<double>(row.size()), "cell"),
       counted(static_cast<double>(frame_.width), "column"), row.shown(), remedy);
}

std::vector<std::string> BodyRows::finish() const {
  std::vector<std::string> notes;
  if (!footer_.empty()) {
    notes.push_back(left_out(footer_[0], footer_.back(), rules_.source, "below the table"));
  }
  if (comments_ > 0) {
    notes.push_back(fmt::format("Left out {} of {} for starting with #, first line {}: {}.",
                                counted(static_cast<double>(comments_), "row"), rules_.source,
                                first_comment_.line, first_comment_.shown()));
  }
  if (repeated_headers_ > 0) {
    notes.push_back(fmt::format("Left out {} of the header in {}.",
                                counted(static_cast<double>(repeated_headers_), "repeat"),
                                rules_.source));
  }
  return notes;
}

std::string left_out(const TextRow& first, const TextRow& last, std::string_view source,
                     std::string_view what) {
  const std::string lines = first.line == last.line
                                ? fmt::format("line {}", first.line)
                                : fmt::format("lines {} to {}", first.line, last.line);
  return fmt::format("Left out {} of {}, {}: {}.", lines, source, what, first.shown());
}

}  // namespace restrap
