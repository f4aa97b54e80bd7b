#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/table/column_builder.hpp"
#include "io/layout/text_row.hpp"

namespace restrap {

/// Tells rows of totals and averages from the data, by their labels and their numbers.
class Totals {
 public:
  /// `columns` has a builder for each cell of a row. They and the first rows must outlive this.
  Totals(std::span<const ColumnBuilder> columns, std::span<const TextRow> first_rows,
         const std::vector<bool>& holds_numbers, std::string source);

  /// Takes note of a row that is about to be kept as row `index` of the data.
  void watch(const TextRow& row, size_t index);
  /// How many of the file's last rows are summaries by their labels.
  size_t count_labelled(std::span<const TextRow> last_rows) const;
  /// Whether those are summaries by their numbers too. If they can be neither that nor data, it
  /// refuses them. `lines` has the line of each row kept.
  bool are_summaries(std::span<const TextRow> rows, std::span<const uint32_t> lines) const;
  /// Whether a last row with no such label is their total.
  bool is_total(const TextRow& row, std::span<const uint32_t> lines) const;
  /// Refuses a total that is not at the end.
  void check_watched(std::span<const uint32_t> lines) const;

 private:
  using Visit = std::function<void(size_t column, std::span<const double> numbers)>;

  void each_numeric_column(std::span<const uint32_t> lines, const Visit& visit) const;
  bool is_bare_total(const TextRow& row) const;
  bool sums_up(const TextRow& row, std::span<const uint32_t> lines, size_t skipped) const;
  double value(const TextRow& row, size_t column) const;
  bool recurs(const TextRow& row, size_t column, std::span<const TextRow> last_rows) const;

  std::span<const ColumnBuilder> columns_;
  std::span<const TextRow> first_rows_;
  std::string source_;
  std::vector<size_t> numeric_;  ///< the columns of numbers that are kept
  std::vector<size_t> unkept_;   ///< some of those that are not
  std::vector<size_t> textual_;
  TextRow first_;
  struct Named {
    size_t row;
    bool only_mentions_total;
  };
  std::vector<Named> named_;  ///< the first few rows kept whose labels say total or mean
};

}  // namespace restrap
