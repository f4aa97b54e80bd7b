#include "data/table/column_builder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/support/text.hpp"
#include "data/table/labels.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

size_t find_column(std::span<const std::string> names, const Request::Use& use) {
  const auto found = find_name(names, use.column);
  if (!found) {
    fail("There is no column {}.{} The columns are: {}.{}", in_quotes(use.column),
         did_you_mean(names, use.column), listed(names), use.where);
  }
  if (std::count(names.begin(), names.end(), names[*found]) > 1) {
    fail("More than one column is named {}. Give them different headings.", in_quotes(use.column));
  }
  return *found;
}

// As a category, "yes" keeps its name. Only arithmetic makes it 1.
void ColumnBuilder::prepare(const StyleEvidence& evidence, const NumberStyle& style) {
  style_ = style;
  is_mostly_filled = evidence.is_mostly_filled();
  if (!wants_labels_of_text || !evidence.has_text()) return;
  wants_labels = true;
  style_.is_truth = style.is_truth && is_named_for_numbers;
}

void ColumnBuilder::reserve(size_t rows) {
  if (wants_numbers) numbers_.reserve(rows);
  if (wants_labels) column_.labels.codes.reserve(rows);
}

void ColumnBuilder::add_odd_number(std::string_view cell) {
  // Once a column is known to have text, one more word says nothing new.
  const bool is_word = !cell.empty() && cell[0] >= 'A' && cell[0] <= 'z' && !style_.is_truth;
  if (is_word && column_.first_text) return numbers_.push_back(kNaN);
  const auto value = number_in(cell, style_);
  if (!value && !column_.first_text) {
    column_.first_text = {numbers_.size(), std::string(cell), style_remedy(cell, style_)};
    column_.has_number = column_.has_number || looks_like_number(cell);
    if (wants_labels_of_text && !std::exchange(wants_labels, true)) {
      add_labels(numbers_, remainders_);
    }
  }
  if (value && !std::isnan(*value)) keep_remainder(remainder_of(cell, *value, style_.decimal));
  column_.has_number = column_.has_number || (value && !std::isnan(*value));
  numbers_.push_back(value.value_or(kNaN));
}

void ColumnBuilder::keep_remainder(double remainder) {
  if (remainder == 0) return;
  remainders_.resize(numbers_.size());
  remainders_.push_back(remainder);
}

void ColumnBuilder::mark_fault(size_t row) {
  const uint32_t code = column_.labels.codes[row];
  if (code == Labels::kMissing || (column_.first_fault && column_.first_fault->row < row)) return;
  column_.first_fault = {row, column_.labels.levels[code]};
}

void ColumnBuilder::add_label(std::string_view cell) {
  Labels& labels = column_.labels;
  const uint32_t spelling = spellings_.number(cell);
  const bool is_new = spelling == codes_.size();
  if (is_new) {
    const bool is_missing = only_empty_is_missing ? cell.empty() : is_missing_label(cell);
    codes_.push_back(is_missing ? Labels::kMissing : labels.levels.size());
    if (!is_missing) labels.levels.push_back(composed(cell));
  }
  labels.codes.push_back(codes_[spelling]);
  if (is_new && !only_empty_is_missing && is_spreadsheet_error(cell)) {
    mark_fault(labels.codes.size() - 1);
  }
}

void ColumnBuilder::add_labels(std::span<const double> numbers,
                               std::span<const double> remainders) {
  std::vector<uint32_t>& codes = column_.labels.codes;
  codes.reserve(numbers.size());
  Dictionary known;
  std::vector<uint32_t> code_of_known;
  for (const double& number : numbers) {
    if (const size_t row = codes.size(); row < remainders.size() && remainders[row] != 0) {
      add_label(fmt::format("{}", static_cast<__int128>(number) + std::llround(remainders[row])));
      continue;
    }
    const uint32_t place = known.number({reinterpret_cast<const char*>(&number), sizeof number});
    if (place < code_of_known.size()) {
      codes.push_back(code_of_known[place]);
    } else {
      add_label(std::isnan(number) ? "" : fmt::format("{}", number + 0.0));
      code_of_known.push_back(codes.back());
    }
  }
}

void ColumnBuilder::fill_down(size_t row, size_t end) {
  const auto codes = std::span(column_.labels.codes).subspan(row, end - row);
  std::ranges::replace(codes, Labels::kMissing, uint32_t{codes[0]});
}

TableColumn ColumnBuilder::finish(std::string_view name, std::vector<std::string>& notes) {
  spellings_ = {};
  // A dose of 0,5 is then the group 0.5, as it would be in any other file.
  for (std::string& level : column_.labels.levels) {
    const size_t comma = style_.decimal == ',' ? level.find(',') : std::string::npos;
    if (comma != std::string::npos && number_in(level, {',', false})) level[comma] = '.';
  }
  if (const std::string merged = merges_spellings ? merge_spellings(column_.labels) : "";
      !merged.empty()) {
    notes.push_back(fmt::format("In column {}, merged {}.", in_quotes(name), merged));
  }
  if (!remainders_.empty()) remainders_.resize(numbers_.size());
  column_.remainders = std::move(remainders_);
  column_.numbers = std::move(numbers_);
  return std::move(column_);
}

std::vector<ColumnBuilder> builders_for(std::span<const std::string> names,
                                        const Request& request) {
  std::vector<ColumnBuilder> builders(names.size());
  const auto codes = request.na.empty() ? nullptr : std::make_shared<MissingCodes>(request.na);
  for (ColumnBuilder& builder : builders) {
    builder.missing_codes = codes;
    builder.labels_are_names = request.is_matrix();
    builder.wants_numbers = request.all_numbers || request.all_either;
    builder.wants_labels_of_text = request.all_either || request.is_matrix();
    builder.is_named_for_numbers = request.is_matrix();
    builder.merges_spellings = !request.is_matrix();  // Dl and dl are different genes
  }
  if (request.first_as_labels && !builders.empty()) {
    builders[0].wants_labels = builders[0].labels_are_names = true;
    builders[0].merges_spellings = false;
  }
  for (const Request::Use& use : request.uses) {
    ColumnBuilder& builder = builders[find_column(names, use)];
    (use.view == Request::View::labels ? builder.wants_labels : builder.wants_numbers) = true;
    if (use.view == Request::View::either) builder.wants_labels_of_text = true;
    if (use.view == Request::View::numbers) builder.is_named_for_numbers = true;
  }
  return builders;
}

}  // namespace restrap
