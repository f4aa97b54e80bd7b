#include "data/table/other_columns.hpp"

#include <algorithm>
#include <utility>

#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "base/support/text.hpp"

namespace restrap {

OtherColumn::OtherColumn(std::string heading, size_t rows, Reader read, Fingerprints fingerprints)
    : name(std::move(heading)),
      rows_(rows),
      read_(std::move(read)),
      fingerprints_(std::move(fingerprints)) {}

const TableColumn& OtherColumn::head() const {
  return views_->head.get(
      [&] { return read_(std::min(rows_, kHeadRows), true).value_or(TableColumn()); });
}

const Labels* OtherColumn::whole() const {
  if (head().labels.codes.empty()) return nullptr;
  if (rows_ <= kHeadRows) return &head().labels;
  const auto& column = views_->whole.get([&] { return read_(rows_, false); });
  return column ? &column->labels : nullptr;
}

// Sorting numbers takes a tenth of the time that labelling a million identifiers does.
bool OtherColumn::is_surely_distinct() const {
  if (rows_ <= kHeadRows || head().labels.levels.size() < kHeadRows) return false;
  std::vector<double> marks = fingerprints_();
  if (marks.size() != rows_ || !all_finite(marks)) return false;
  sort_values(marks);
  return std::ranges::adjacent_find(marks) == marks.end();
}

std::vector<size_t> places_of_others(std::span<const std::string> names, const Request& request) {
  constexpr size_t kMostOthers = 64;
  if (request.keeps_whole == nullptr) return {};
  std::vector<bool> is_named(names.size());
  for (const Request::Use& use : request.uses) {
    if (const auto found = find_name(names, use.column)) is_named[*found] = true;
  }
  std::vector<size_t> places;
  for (size_t place = request.first_as_labels ? 1 : 0; place < names.size(); ++place) {
    if (is_named[place]) continue;
    if (places.size() < kMostOthers || request.keeps_whole(names[place])) places.push_back(place);
  }
  return places;
}

}  // namespace restrap
