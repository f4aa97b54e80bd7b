#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/table/column_builder.hpp"
#include "data/table/other_columns.hpp"
#include "io/layout/text_row.hpp"

namespace restrap {

/// Puts by the text of a file's other columns, which is far cheaper than reading it.
class SpareCells {
 public:
  /// `builder` is prepared for the column, and has no rows.
  void watch(size_t cell, std::string name, bool keeps_whole, const ColumnBuilder& builder);
  void expect(size_t rows) { expected_rows_ = rows; }
  void add(const TextRow& row) {
    if (rows_++ == OtherColumn::kHeadRows) choose_whole_columns();
    for (Spare* spare : growing_) spare->add(row[spare->cell]);
  }
  /// As `ColumnBuilder::fill_down`.
  void fill_down(size_t cell, size_t row, size_t end);
  std::vector<OtherColumn> finish() const;

 private:
  /// A column as runs of equal cells.
  struct Spare {
    struct Run {
      uint32_t bytes;
      uint32_t rows;
    };

    void add(std::string_view next) {
      if (repeats(next)) {
        ++runs.back().rows;
      } else {
        text += next;
        runs.push_back({static_cast<uint32_t>(next.size()), 1});
      }
    }
    // From the end, where labels differ. Most are too short to be worth a call to memcmp.
    bool repeats(std::string_view next) const {
      return !runs.empty() && runs.back().bytes == next.size() &&
             std::equal(next.rbegin(), next.rend(), text.rbegin());
    }
    std::optional<TableColumn> read(size_t rows, bool with_numbers) const;
    std::vector<double> hashes_of_runs() const;

    size_t cell;
    std::string name;
    bool is_whole;
    ColumnBuilder builder;
    std::string text{};
    std::vector<Run> runs{};
    std::vector<std::pair<size_t, size_t>> merges{};
  };

  void choose_whole_columns();

  std::vector<std::shared_ptr<Spare>> spares_;
  std::vector<Spare*> growing_;
  size_t rows_ = 0;
  size_t expected_rows_ = 0;
};

}  // namespace restrap
