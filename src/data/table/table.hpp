#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/support/precision.hpp"
#include "restrap/data.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {

class OtherColumn;

/// A column read as categories. Levels are in the order in which they first appear.
struct Labels {
  static constexpr uint32_t kMissing = UINT32_MAX;
  std::vector<uint32_t> codes;
  std::vector<std::string> levels;
};

/// The rows that have a missing cell in some column of interest.
class MissingRows {
 public:
  void add(const Values& numbers);
  void add(const Labels& labels);
  bool any() const { return !marked_.empty(); }
  bool has(size_t row) const { return any() && marked_[row]; }

 private:
  void mark(size_t row, size_t rows);

  std::vector<bool> marked_;
};

struct TableColumn {
  struct Cell {
    size_t row;
    std::string text;
    std::string remedy{};  ///< if it is a number, but not written as the column's are
  };

  Values numbers;                    ///< NaN where the cell is missing or is no number
  std::optional<Cell> first_text{};  ///< the first cell that is neither missing nor a finite number
  bool has_number = false;
  Labels labels{};
  bool is_category = false;  ///< by the caller's word, whatever its labels look like
  bool is_dated = false;     ///< likewise
  /// Of a category whose owner put its levels in an order, the first that occurs.
  std::optional<std::string> first_level{};
  /// Among labels, the first cell in which a spreadsheet has no value to show.
  std::optional<Cell> first_fault{};
  Values remainders{};     ///< what each of `numbers` lacks of a long whole number, if any does
  int bits = kDoubleBits;  ///< the precision that the caller holds the numbers in
};

/// The columns that a verb will use, and how. Nothing else is kept.
struct Request {
  enum class View : uint8_t {
    numbers,
    labels,
    either,  ///< numbers, and labels too if there is any text
  };
  struct Use {
    std::string column;
    View view = View::numbers;
    std::string where{};  ///< shown after the error if there is no such column
  };

  std::vector<Use> uses;
  bool first_as_labels = false;  ///< the first column too, whatever its name
  bool all_either = false;       ///< every column as `View::either`, for a model of all of them
  bool all_numbers = false;  ///< every column as numbers, to find the one that a bare name means
  /// Columns may differ in length: a row may stop short, and a shorter column ends in NaN.
  bool uneven_columns = false;
  /// If it is set, the table offers its other columns too. Of a long file it keeps only their first
  /// rows, but for the columns that this picks by name and a few that lie in runs.
  bool (*keeps_whole)(std::string_view name) = nullptr;
  std::span<const std::string>
      na{};  ///< further missing values, which `load_table` takes from the data

  /// Of features by samples, in which any column of text may name the rows.
  bool is_matrix() const { return first_as_labels && all_numbers; }
};

class Table {
 public:
  /// `lines` holds the line on which each row starts, and is empty for data in memory.
  Table(std::string source, std::vector<std::string> names, std::vector<TableColumn> columns,
        size_t rows, std::vector<uint32_t> lines);

  const std::string& source() const { return source_; }
  bool is_file() const { return !lines_.empty(); }
  size_t rows() const { return rows_; }
  std::span<const std::string> names() const { return names_; }
  /// As `find_name`, but quick among many columns.
  std::optional<size_t> find(std::string_view name) const;
  const TableColumn& column(std::string_view name) const;
  const TableColumn& column(size_t index) const { return columns_[index]; }
  /// The column's labels. A spreadsheet's error among them is an error.
  const Labels& labels(std::string_view name) const;
  /// The column's numbers. Text among them is an error.
  const Values& numbers(std::string_view name) const;
  /// The columns that the request did not name, if it set `keeps_whole`. A file's row names and a
  /// frame's index are among them, though not among `names`.
  std::span<const OtherColumn> others() const;
  void offer(std::vector<OtherColumn> others);
  /// What the reader left out or merged, for the record's notes.
  std::vector<std::string> notes;
  /// "line 7 of mice.csv", for a message.
  std::string place(size_t row) const;

 private:
  std::string source_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> places_;  ///< of the names that occur once
  std::vector<TableColumn> columns_;
  size_t rows_;
  std::vector<uint32_t> lines_;
  std::shared_ptr<const std::vector<OtherColumn>> others_;
};

/// Reads a file, or views columns in memory.
Table load_table(const Data& data, const Request& asked);

}  // namespace restrap
