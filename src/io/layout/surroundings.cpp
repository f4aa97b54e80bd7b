#include "io/layout/surroundings.hpp"

#include <algorithm>

#include "data/table/cells.hpp"
#include "io/layout/frame.hpp"
#include "io/layout/units.hpp"

namespace restrap {
namespace {

bool starts_with_mark(const TextRow& row) {
  return row[0].find_first_of("!*[%;@^") == 0 && !looks_like_number(row[0]);
}

std::vector<bool> numbers_in(const TextRow& row) {
  std::vector<bool> found(row.size());
  for (size_t column = 0; column < row.size(); ++column) {
    found[column] = looks_like_number(row[column]);
  }
  return found;
}

class BoundsFinder {
 public:
  BoundsFinder(std::span<const TextRow> rows, std::span<const size_t> kept, const Request& request)
      : rows_(rows), kept_(kept), request_(request) {}

  Bounds find() const {
    std::optional<size_t> top;
    size_t widest = 0;
    for (size_t place = 0; place < std::min(kept_.size(), kMostRowsAbove); ++place) {
      const bool is_widest = row(place).extent() > widest;
      widest = std::max(widest, row(place).extent());
      if (!(is_widest || follows_break(place)) || (top && outranks(*top, place))) continue;
      if (starts_table(place)) top = place;
    }
    return {top.value_or(0), top ? end_below(*top) : kept_.size()};
  }

 private:
  const TextRow& row(size_t place) const { return rows_[kept_[place]]; }

  bool follows_gap(size_t place) const { return place > 0 && kept_[place] > kept_[place - 1] + 1; }

  bool follows_break(size_t place) const {
    if (place == 0 || follows_gap(place)) return true;
    const TextRow& above = row(place - 1);
    return above.extent() == 1 && row(place).extent() > 1 && is_marked_as_note(above);
  }

  // Where the first row with numbers under it has them, if it has a word over each but row names.
  std::optional<std::vector<bool>> columns_headed_by(size_t place) const {
    const TextRow& header = row(place);
    const size_t end = std::min(kept_.size(), place + 2 + kMostSubheadings);
    for (size_t below = place + 1; below < end; ++below) {
      if (row(below).extent() > std::max(header.size(), header.extent() + 1)) return std::nullopt;
      const std::vector<bool> numeric = numbers_in(row(below));
      if (std::ranges::count(numeric, true) == 0 && !follows_break(below)) continue;
      size_t headed = 0;
      for (size_t column = header[0].empty() ? 1 : 0; column < numeric.size(); ++column) {
        if (numeric[column] && !is_word(header[column])) return std::nullopt;
        headed += numeric[column] ? 1 : 0;
      }
      const bool is_units =
          place > 0 && row(place - 1).extent() >= header.extent() && is_units_row(header, numeric);
      return headed > 0 && !is_units ? std::optional(numeric) : std::nullopt;
    }
    return std::nullopt;
  }

  // Whether a table has got under way at `top` that a later block, such as a summary, cannot
  // displace.
  bool outranks(size_t top, size_t place) const {
    const std::vector<bool> numeric = columns_headed_by(top).value_or(std::vector<bool>());
    const auto is_data = [&](size_t at) {
      return is_data_row(row(at), numeric) && !starts_with_mark(row(at));
    };
    return top + 2 < place && is_data(top + 1) && is_data(top + 2) &&
           (!request_.uses.empty() || row(top).extent() >= row(place).extent());
  }

  bool starts_table(size_t place) const {
    const TextRow& header = row(place);
    if (header.is_broken || looks_like_number(header[header.extent() - 1])) return false;
    const auto numeric = columns_headed_by(place);
    if (!numeric || !has_wanted_names(header, request_)) return false;
    // A table has one row of words and then numbers. Settings mix the two.
    size_t of_words = 0;
    size_t of_data = 0;
    for (size_t above = 0; above < place; ++above) {
      const TextRow& other = row(above);
      if (other.text() == header.text() || heads_wanted_numbers(above)) return false;
      const bool is_wide = other.extent() >= header.extent();
      if (!is_data_row(other, *numeric)) {
        of_words += is_wide ? 1 : 0;
      } else if ((is_wide || of_words > 0) && !starts_with_mark(other)) {
        ++of_data;
      }
    }
    if (of_data > (header.extent() > 1 ? of_words : 0)) return false;
    return (!request_.uses.empty() && !request_.all_numbers) || has_more_numbers_below(place);
  }

  // As an earlier table does, which is then the one that is meant.
  bool heads_wanted_numbers(size_t place) const {
    if (request_.uses.empty() || place + 2 >= kept_.size()) return false;
    if (!has_wanted_names(row(place), request_)) return false;
    for (size_t column = 0; column < row(place).size(); ++column) {
      if (!same_ignoring_case(row(place)[column], request_.uses[0].column)) continue;
      return !is_word(row(place + 1)[column]) && looks_like_number(row(place + 2)[column]);
    }
    return false;
  }

  // With no names to go by, a summary under a narrow table could pass for the table.
  bool has_more_numbers_below(size_t place) const {
    ptrdiff_t lead = 0;
    for (size_t other = 0; other < kept_.size() && (other <= place || lead <= 0); ++other) {
      if (starts_with_mark(row(other))) continue;
      lead += (other < place ? -1 : 1) * std::ranges::count(numbers_in(row(other)), true);
    }
    return lead > 0;
  }

  size_t end_below(size_t top) const {
    const size_t narrow = std::min<size_t>(2, row(top).extent() - 1);
    size_t end = kept_.size();
    for (size_t place = end - 1; place > top + 1; --place) {
      const bool is_marked = is_marked_as_note(row(place));
      if (row(place).extent() > narrow && !is_marked) break;
      if (follows_gap(place) || (is_marked && row(place).extent() <= narrow)) end = place;
    }
    return end;
  }

  std::span<const TextRow> rows_;
  std::span<const size_t> kept_;
  const Request& request_;
};

}  // namespace

bool is_marked_as_note(const TextRow& row) {
  const std::string_view first = row[0];
  return starts_with_mark(row) || first.ends_with(':') || first.find(": ") != first.npos ||
         (first.find('=') != first.npos && first[0] != '=' && !looks_like_number(first));
}

Bounds bounds_of_table(std::span<const TextRow> rows, std::span<const size_t> kept,
                       const Request& request) {
  return BoundsFinder(rows, kept, request).find();
}

}  // namespace restrap
