#include "io/layout/totals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/layout/summaries.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

// A whole number is too often near an average by chance for a name that only mentions a total.
bool sums_or_averages(double value, std::span<const double> numbers, bool is_mention) {
  return is_mention && value == std::floor(value) ? is_sum_of(value, numbers)
                                                  : is_summary_of(value, numbers);
}

}  // namespace

Totals::Totals(std::span<const ColumnBuilder> columns, std::span<const TextRow> first_rows,
               const std::vector<bool>& holds_numbers, std::string source)
    : columns_(columns), first_rows_(first_rows), source_(std::move(source)) {
  constexpr size_t kMostUnkept = 32;
  for (size_t column = 0; column < columns.size(); ++column) {
    if (holds_numbers[column] && columns[column].wants_numbers) numeric_.push_back(column);
    if (holds_numbers[column] && !columns[column].wants_numbers && unkept_.size() < kMostUnkept) {
      unkept_.push_back(column);
    }
    if (!holds_numbers[column] && columns[column].is_mostly_filled) textual_.push_back(column);
  }
}

double Totals::value(const TextRow& row, size_t column) const {
  return number_in(row[column], columns_[column].style()).value_or(kNaN);
}

// Where the label makes a group of its own, the row is averaged into no other.
void Totals::watch(const TextRow& row, size_t index) {
  constexpr size_t kMostNamed = 8;
  const auto says_total = [&](size_t column) {
    if (columns_[column].wants_labels || !names_total_or_mean(row[column])) return false;
    named_.push_back({index, only_mentions_total(row[column])});
    return true;
  };
  if (index == 0) first_ = row;
  if (named_.size() == kMostNamed || numeric_.empty()) return;
  if (!says_total(0) && !textual_.empty() && textual_[0] > 0) says_total(textual_[0]);
}

// A total may show only in a column that is not in use. Of a short file, those are still at hand.
void Totals::each_numeric_column(std::span<const uint32_t> lines, const Visit& visit) const {
  for (const size_t column : numeric_) visit(column, columns_[column].numbers());
  if (lines.empty() || lines.back() > first_rows_.back().line) return;
  for (const size_t column : unkept_) {
    std::vector<double> numbers;
    for (const TextRow& row : first_rows_) {
      if (!row.is_blank() && std::ranges::binary_search(lines, row.line))
        numbers.push_back(value(row, column));
    }
    visit(column, numbers);
  }
}

// Whether a row with a name of its own is the total of those kept, after the first `skipped`.
bool Totals::sums_up(const TextRow& row, std::span<const uint32_t> lines, size_t skipped) const {
  constexpr double kLongOdds = 100;
  if (textual_.empty() || numeric_.empty()) return false;
  const bool has_hint =
      std::ranges::any_of(textual_, [&](size_t column) { return may_name_total(row[column]); });
  const bool has_gap =
      std::ranges::any_of(textual_, [&](size_t column) { return row[column].empty(); });
  double best = 0;
  double columns = 0;
  each_numeric_column(lines, [&](size_t column, std::span<const double> numbers) {
    best = std::max(
        best, odds_of_sum(value(row, column), numbers.subspan(std::min(skipped, numbers.size()))));
    ++columns;
  });
  return has_hint ? best > 0 : best * (has_gap ? 10 : 1) >= kLongOdds * columns;
}

bool Totals::is_total(const TextRow& row, std::span<const uint32_t> lines) const {
  return is_bare_total(row) || sums_up(row, lines, 0);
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
bool Totals::are_summaries(std::span<const TextRow> rows, std::span<const uint32_t> lines) const {
  const auto sure_label = [](const TextRow& row) {
    for (size_t column = 0; column < row.size(); ++column) {
      if (summary_named(row[column]) == Summary::sure) return row[column];
    }
    return std::string_view();
  };
  const auto sure =
      std::ranges::find_if(rows, [&](const TextRow& row) { return !sure_label(row).empty(); });
  if (sure == rows.end()) return true;
  const TextRow& row = *sure;
  const bool is_mention = only_mentions_total(sure_label(row));
  bool agrees = false;
  bool is_largest = false;
  each_numeric_column(lines, [&](size_t column, std::span<const double> numbers) {
    const double own = value(row, column);
    const bool is_kept = columns_[column].wants_numbers;
    agrees = agrees ||
             (is_kept ? sums_or_averages(own, numbers, is_mention) : odds_of_sum(own, numbers) > 0);
    is_largest =
        is_largest ||
        (is_kept && std::ranges::none_of(numbers, [&](double x) { return x >= own; }) && own > 0);
  });
  const auto has_value = [&](size_t column) { return !std::isnan(value(row, column)); };
  if (agrees || std::ranges::none_of(numeric_, has_value)) return true;
  if (is_mention && !is_largest && rows.size() == 1) return false;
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
  const auto refuse = [&](size_t row) {
    fail(
        "Line {} of {} is the total or the average of other rows, and would be counted as data. "
        "Delete it and any like it, or keep them apart with ⟦by⟧.",
        lines[row], source_);
  };
  for (const Named& named : named_) {
    for (const size_t column : numeric_) {
      const std::span<const double> numbers = columns_[column].numbers();
      const auto parts = named.row == 0 ? numbers.subspan(1) : numbers.first(named.row);
      const double own = numbers[named.row];
      if (parts.size() > 1 && own != 0 && sums_or_averages(own, parts, named.only_mentions_total)) {
        refuse(named.row);
      }
    }
  }
  const auto is_apart = [&](size_t column) { return columns_[column].wants_labels; };
  if (std::ranges::none_of(textual_, is_apart) && sums_up(first_, lines, 1)) refuse(0);
}

}  // namespace restrap
