#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "table/column_builder.hpp"
#include "table/text_row.hpp"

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
  /// Refuses those unless they agree with the rows kept.
  void check(std::span<const TextRow> rows) const;
  /// Whether a last row with no label is their total.
  bool is_bare_total(const TextRow& row) const;
  /// Refuses a total that is not at the end. `lines` has the line of each row kept.
  void check_watched(std::span<const uint32_t> lines) const;

 private:
  double value(const TextRow& row, size_t column) const;
  bool recurs(const TextRow& row, size_t column, std::span<const TextRow> last_rows) const;

  std::span<const ColumnBuilder> columns_;
  std::span<const TextRow> first_rows_;
  std::string source_;
  std::vector<size_t> numeric_;  ///< the columns of numbers that are kept
  std::vector<size_t> textual_;
  std::optional<size_t> first_named_;  ///< the first row kept whose label says total or mean
};

}  // namespace restrap
