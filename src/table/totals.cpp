#include "table/totals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/fail.hpp"
#include "table/summaries.hpp"

namespace restrap {

Totals::Totals(std::span<const ColumnBuilder> columns, std::span<const TextRow> first_rows,
               const std::vector<bool>& holds_numbers, std::string source)
    : columns_(columns), first_rows_(first_rows), source_(std::move(source)) {
  for (size_t column = 0; column < columns.size(); ++column) {
    if (holds_numbers[column] && columns[column].wants_numbers) numeric_.push_back(column);
    if (!holds_numbers[column] && columns[column].is_mostly_filled) textual_.push_back(column);
  }
}

double Totals::value(const TextRow& row, size_t column) const {
  return number_in(row[column], columns_[column].style()).value_or(kNaN);
}

// Where the label makes a group of its own, the row is averaged into no other.
void Totals::watch(const TextRow& row, size_t index) {
  const auto says_total = [&](size_t column) {
    return !columns_[column].wants_labels && names_total_or_mean(row[column]);
  };
  if (first_named_ || numeric_.empty()) return;
  if (says_total(0) || (!textual_.empty() && textual_[0] > 0 && says_total(textual_[0]))) {
    first_named_ = index;
  }
}

// "total" can be one of a column's labels, as in total, free and bound.
bool Totals::recurs(const TextRow& row, size_t column, std::span<const TextRow> last_rows) const {
  const auto is_alike = [&](const TextRow& other) {
    return other.line < row.line && other[column] == row[column];
  };
  return std::ranges::any_of(first_rows_, is_alike) || std::ranges::any_of(last_rows, is_alike);
}

size_t Totals::count_labelled(std::span<const TextRow> last_rows) const {
  if (numeric_.empty()) return 0;
  size_t count = 0;
  bool is_sure = false;
  for (size_t above = 1; above <= last_rows.size(); ++above) {
    const TextRow& row = last_rows[last_rows.size() - above];
    Summary best = Summary::none;
    for (size_t column = 0; column < row.size(); ++column) {
      const Summary named = summary_named(row[column]);
      if (named > best && !recurs(row, column, last_rows)) best = named;
    }
    if (best == Summary::none) break;
    is_sure = is_sure || best == Summary::sure;
    if (is_sure) count = above;
  }
  return count;
}

// If a row named Max or N is data after all, the sure one below it will not agree.
void Totals::check(std::span<const TextRow> rows) const {
  const auto sure = std::ranges::find_if(rows, [](const TextRow& row) {
    for (size_t column = 0; column < row.size(); ++column) {
      if (summary_named(row[column]) == Summary::sure) return true;
    }
    return false;
  });
  if (sure == rows.end()) return;
  const TextRow& row = *sure;
  const auto has_value = [&](size_t column) { return !std::isnan(value(row, column)); };
  const auto agrees = [&](size_t column) {
    return is_summary_of(value(row, column), columns_[column].numbers());
  };
  if (std::ranges::any_of(numeric_, agrees) || std::ranges::none_of(numeric_, has_value)) return;
  fail(
      "Line {} of {} is {}. That reads like a summary, but it is not the total or the average of "
      "the rows above. Delete it and any other summaries. If it is data, move it up or rename it.",
      row.line, source_, row.shown());
}

bool Totals::is_bare_total(const TextRow& row) const {
  if (!std::ranges::all_of(textual_, [&](size_t column) { return row[column].empty(); })) {
    return false;
  }
  return std::ranges::any_of(numeric_, [&](size_t column) {
    const std::span<const double> numbers = columns_[column].numbers();
    return textual_.empty() ? is_surely_sum_of(value(row, column), numbers)
                            : numbers.size() > 2 && value(row, column) != 0 &&
                                  is_sum_of(value(row, column), numbers);
  });
}

void Totals::check_watched(std::span<const uint32_t> lines) const {
  if (!first_named_) return;
  const size_t row = *first_named_;
  const auto agrees = [&](size_t column) {
    const std::span<const double> numbers = columns_[column].numbers();
    const auto parts = row == 0 ? numbers.subspan(1) : numbers.first(row);
    return parts.size() > 1 && numbers[row] != 0 && is_summary_of(numbers[row], parts);
  };
  if (std::ranges::none_of(numeric_, agrees)) return;
  fail(
      "Line {} of {} is the total or the average of other rows, and would be counted as data. "
      "Delete it and any like it, or keep them apart with --by.",
      lines[row], source_);
}

}  // namespace restrap
