#include "data/table/features.hpp"

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

std::vector<std::string> sample_names(const Table& sheet) {
  const Labels& names = sheet.column(size_t{0}).labels;
  for (size_t row = 0; row < sheet.rows(); ++row) {
    if (names.codes[row] == Labels::kMissing)
      fail("There is no sample name in {}.", sheet.place(row));
    if (names.codes[row] != row) {
      fail("Sample {} is listed again in {}. The sheet's first column must name each sample once.",
           in_quotes(names.levels[names.codes[row]]), sheet.place(row));
    }
  }
  return names.levels;
}

// The first column or, if that is a sample, the first of text.
std::optional<size_t> column_of_names(const Table& matrix, const std::vector<bool>& is_sample) {
  for (size_t index = 0; index < is_sample.size(); ++index) {
    const TableColumn& column = matrix.column(index);
    const bool is_text = column.first_text && !column.labels.codes.empty();
    if (!is_sample[index] && (index == 0 || is_text)) return index;
  }
  return std::nullopt;
}

}  // namespace

FeatureTable load_features(const Data& matrix, const Data& sheet, Request request) {
  request.first_as_labels = true;
  FeatureTable loaded{load_table(sheet, request), {}, {}, {}};
  const Table table =
      load_table(matrix, {.uses = {}, .first_as_labels = true, .all_numbers = true});

  std::vector<bool> is_used(table.names().size());
  std::vector<std::string> absent;
  for (const std::string& name : sample_names(loaded.sheet)) {
    if (const auto found = table.find(name)) {
      is_used[*found] = true;
      loaded.samples.push_back(table.numbers(name));
    } else {
      absent.push_back(name);
    }
  }
  const std::optional<size_t> naming = column_of_names(table, is_used);
  std::vector<std::string> unused;
  for (size_t index = 0; index < is_used.size(); ++index) {
    if (!is_used[index] && index != naming) unused.push_back(table.names()[index]);
  }
  if (!absent.empty()) {
    fail("These samples are in {} but are not columns of {}: {}.{}", loaded.sheet.source(),
         table.source(), listed(absent, 20),
         unused.empty()
             ? ""
             : fmt::format(" Columns that the sheet does not name: {}.", listed(unused, 20)));
  }

  const Labels& names = table.column(naming.value_or(0)).labels;
  for (size_t row = 0; row < table.rows(); ++row) {
    const bool is_named = naming && names.codes[row] != Labels::kMissing;
    loaded.features.push_back(is_named ? names.levels[names.codes[row]] : std::to_string(row + 1));
  }
  loaded.notes = loaded.sheet.notes;
  loaded.notes.insert(loaded.notes.end(), table.notes.begin(), table.notes.end());
  if (!unused.empty()) {
    loaded.notes.push_back(
        fmt::format("Not in the sample sheet, so left out: {}.", listed(unused)));
  }
  return loaded;
}

}  // namespace restrap
