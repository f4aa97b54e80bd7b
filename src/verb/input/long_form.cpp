#include "verb/input/long_form.hpp"

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "data/table/table.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

LongForm::LongForm(const Data& wide, const Options& options) {
  if (!options.by.empty()) fail("⟦columns⟧ and ⟦by⟧ both name the groups. Give only one.");
  if (options.columns.size() < 2)
    fail("⟦columns⟧ needs two columns or more, as in ⟦columns=control,treated⟧.");
  std::vector<std::string> carried = options.strata;
  carried.insert(carried.end(), {options.paired, options.cluster, options.counts, options.time});
  std::erase(carried, "");
  const bool pairs_by_row = same_ignoring_case(options.paired, "row");
  if (pairs_by_row) carried.erase(std::ranges::find(carried, options.paired));
  Request request;
  request.uneven_columns = true;
  for (const std::string& column : options.columns) request.uses.push_back({column});
  for (const std::string& column : carried) {
    request.uses.push_back({column, Request::View::labels});
    labels_.try_emplace(column);
  }
  const Table table = load_table(wide, request);
  notes_ = table.notes;

  std::vector<std::string> groups;
  std::vector<std::string> rows;
  for (const std::string& column : options.columns) {
    const std::string& name = table.names()[*find_name(table.names(), column)];
    if (std::ranges::find(groups, name) != groups.end())
      fail("⟦columns⟧ names {} twice.", in_quotes(name));
    const Values& numbers = table.numbers(column);
    size_t length = numbers.size();
    while (length > 0 && std::isnan(numbers[length - 1])) --length;
    if (length == 0) fail("Column {} has no values.", in_quotes(name));
    values_.insert(values_.end(), numbers.begin(), numbers.begin() + length);
    const Values& remainders = table.column(column).remainders;
    if (!remainders.empty()) {
      fail(
          "Column {} has whole numbers past 2^53, which would be rounded. Work within each row, as "
          "in test ⟦stat='mean(after - before)'⟧.",
          in_quotes(name));
    }
    groups.resize(values_.size(), name);
    for (size_t row = 0; pairs_by_row && row < length; ++row)
      rows.push_back(std::to_string(row + 1));
    for (auto& [other, texts] : labels_) {
      const Labels& labels = table.labels(other);
      for (const uint32_t code : std::span(labels.codes).first(length)) {
        texts.push_back(code == Labels::kMissing ? "" : labels.levels[code]);
      }
    }
  }
  if (pairs_by_row) labels_.try_emplace(options.paired, std::move(rows));
  labels_[kGroupColumn] = std::move(groups);
}

Data LongForm::data() const {
  std::vector<Column> columns = {{"value", values_}};
  for (const auto& [name, texts] : labels_) columns.emplace_back(name, texts);
  return columns;
}

}  // namespace restrap
