#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/cells.hpp"
#include "data/table/missing_codes.hpp"
#include "data/table/number_styles.hpp"
#include "data/table/table.hpp"
#include "restrap/internal/dictionary.hpp"

namespace restrap {

/// The position of the column, or an error that suggests the likely name.
size_t find_column(std::span<const std::string> names, const Request::Use& use);

/// Turns cells of text into the views of a column that were asked for.
class ColumnBuilder {
 public:
  bool wants_numbers = false;
  bool wants_labels = false;
  bool wants_labels_of_text = false;
  bool is_named_for_numbers = false;
  bool is_mostly_filled = false;
  bool merges_spellings = true;
  bool only_empty_is_missing = false;  ///< among labels, so that NA can be Namibia
  bool labels_are_names = false;       ///< of features or samples, which no code makes missing
  std::shared_ptr<const MissingCodes> missing_codes;  ///< null if there are none

  /// Settles how to read the column, from some of its cells.
  void prepare(const StyleEvidence& evidence, const NumberStyle& style);
  void reserve(size_t rows);
  void add(std::string_view cell) {
    const bool is_code = missing_codes && missing_codes->has(cell, style_);
    if (wants_numbers) add_number(is_code ? "" : cell);
    if (wants_labels) add_label(is_code && !labels_are_names ? "" : cell);
  }
  /// Adds a row like an earlier one.
  void repeat(size_t row) {
    if (row < remainders_.size()) keep_remainder(remainders_[row]);
    if (wants_numbers) numbers_.push_back(numbers_[row]);
    if (wants_labels) column_.labels.codes.push_back(column_.labels.codes[row]);
  }
  /// Gives a row's label to the rows after it and before `end` that have none.
  void fill_down(size_t row, size_t end);
  /// Labels for numbers that have already been read.
  void add_labels(std::span<const double> numbers, std::span<const double> remainders = {});
  /// Says that a spreadsheet had no value for that row, whatever its label looks like.
  void mark_fault(size_t row);

  const NumberStyle& style() const { return style_; }
  std::span<const double> numbers() const { return numbers_; }
  /// Adds to `notes` if it merged labels.
  TableColumn finish(std::string_view name, std::vector<std::string>& notes);

 private:
  void add_number(std::string_view cell) {
    const double value = style_.symbol.empty() ? plain_value(cell, style_.decimal) : kNaN;
    if (!(std::abs(value) < kFirstInexactWhole)) return add_odd_number(cell);
    column_.has_number = true;
    numbers_.push_back(value);
  }
  void add_odd_number(std::string_view cell);
  void add_label(std::string_view cell);
  /// Of the number that is about to be added.
  void keep_remainder(double remainder);

  NumberStyle style_;
  TableColumn column_;
  std::vector<double> numbers_;
  std::vector<double> remainders_;  ///< up to the last that is not 0
  Dictionary spellings_;
  std::vector<uint32_t> codes_;  ///< of each spelling
};

/// A builder for each name, set to keep what the request needs.
std::vector<ColumnBuilder> builders_for(std::span<const std::string> names, const Request& request);

}  // namespace restrap
