#include "table/column_builder.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap {

std::optional<double> parse_cell(std::string_view cell) {
  const char* const end = cell.data() + cell.size();
  const bool has_plus = cell.starts_with('+') && !cell.starts_with("+-");
  double value = 0;
  const auto parsed = fast_float::from_chars(cell.data() + (has_plus ? 1 : 0), end, value);
  if (parsed.ec == std::errc() && parsed.ptr == end && !std::isinf(value)) return value;

  for (const char* missing : {"", "NA", "N/A", "#N/A", "null"}) {
    if (same_ignoring_case(cell, missing)) return kNaN;
  }
  if (same_ignoring_case(cell, "true")) return 1;
  if (same_ignoring_case(cell, "false")) return 0;
  return std::nullopt;
}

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

void ColumnBuilder::add_number(std::string_view cell) {
  const auto value = parse_cell(cell);
  if (!value && !column_.first_text) {
    column_.first_text = {numbers_.size(), std::string(cell)};
    if (wants_labels_of_text && !std::exchange(wants_labels, true)) add_labels(numbers_);
  }
  column_.has_number = column_.has_number || (value && !std::isnan(*value));
  numbers_.push_back(value.value_or(kNaN));
}

void ColumnBuilder::add_label(std::string_view cell) {
  Labels& labels = column_.labels;
  if (cell.empty() || cell == "NA") {
    labels.codes.push_back(Labels::kMissing);
    return;
  }
  auto found = codes_.find(cell);
  if (found == codes_.end()) {
    found = codes_.emplace(cell, labels.levels.size()).first;
    labels.levels.emplace_back(cell);
  }
  labels.codes.push_back(found->second);
}

void ColumnBuilder::add_labels(std::span<const double> numbers) {
  std::unordered_map<double, uint32_t> known;
  for (const double number : numbers) {
    if (const auto found = known.find(number); found != known.end()) {
      column_.labels.codes.push_back(found->second);
    } else if (std::isnan(number)) {
      add_label("");
    } else {
      add_label(fmt::format("{}", number + 0.0));
      known.emplace(number, column_.labels.codes.back());
    }
  }
}

TableColumn ColumnBuilder::finish() {
  column_.numbers = std::move(numbers_);
  return std::move(column_);
}

std::vector<ColumnBuilder> builders_for(std::span<const std::string> names,
                                        const Request& request) {
  std::vector<ColumnBuilder> builders(names.size());
  for (ColumnBuilder& builder : builders) {
    builder.wants_numbers = request.all_numbers || request.all_either;
    builder.wants_labels_of_text = request.all_either;
  }
  if (request.first_as_labels && !builders.empty()) builders[0].wants_labels = true;
  for (const Request::Use& use : request.uses) {
    ColumnBuilder& builder = builders[find_column(names, use)];
    (use.view == Request::View::labels ? builder.wants_labels : builder.wants_numbers) = true;
    if (use.view == Request::View::either) builder.wants_labels_of_text = true;
  }
  return builders;
}

}  // namespace restrap
