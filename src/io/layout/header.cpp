#include "io/layout/header.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "data/table/cells.hpp"
#include "io/layout/headings.hpp"
#include "io/layout/surroundings.hpp"
#include "io/layout/units.hpp"

namespace restrap {
namespace {

constexpr size_t kRowsProfiled = 50;

std::string_view without_hash(std::string_view cell) {
  return trimmed(cell.substr(std::min(cell.size(), cell.find_first_not_of('#'))));
}

// The header of numpy's savetxt, "# x y".
TextRow uncommented(const TextRow& row) {
  TextRow bare;
  if (!without_hash(row[0]).empty()) bare.add(without_hash(row[0]));
  for (size_t index = 1; index < row.size(); ++index) bare.add(row[index]);
  return bare;
}

class FrameFinder {
 public:
  FrameFinder(std::span<const TextRow> rows, const Request& request, bool is_grid)
      : rows_(rows), request_(request), is_grid_(is_grid) {
    frame_.is_grid = is_grid;
    frame_.end = rows.size();
    frame_.has_comments = !hashes_are_labels();
    for (size_t index = 0; index < rows.size(); ++index) {
      if (!frame_.skips(rows[index])) kept_.push_back(index);
    }
    if (kept_.empty()) return;
    set_surroundings_aside();
    measure_width();
    profile_columns();
  }

  Frame find() {
    frame_.first_data = rows_.size();
    if (kept_.empty()) return frame_;
    if (!find_named_header()) find_likely_header();
    if (frame_.header) {
      frame_.first_data = *frame_.header + 1;
      find_subheadings();
    }
    frame_.names.resize(frame_.width);
    frame_.holds_numbers.resize(frame_.width);
    return frame_;
  }

 private:
  enum class Kind : uint8_t { sparse, text, number, truth };

  const TextRow& kept(size_t place) const { return rows_[kept_[place]]; }

  std::vector<const TextRow*> rows_below(size_t index) const {
    std::vector<const TextRow*> below;
    for (const size_t other : kept_) {
      if (other > index) below.push_back(&rows_[other]);
    }
    return below;
  }

  void set_surroundings_aside() {
    const auto [top, end] = bounds_of_table(rows_, kept_, request_);
    if (end < kept_.size()) frame_.end = kept_[end];
    if (top > 0) first_row_ = kept_[top - 1] + 1;
    kept_.resize(end);
    kept_.erase(kept_.begin(), kept_.begin() + static_cast<ptrdiff_t>(top));
  }

  void find_subheadings() {
    const TextRow& header = rows_[*frame_.header];
    for (auto next = std::ranges::upper_bound(kept_, *frame_.header);
         next != kept_.end() && frame_.subheadings.size() < kMostSubheadings; ++next) {
      const TextRow& row = rows_[*next];
      const bool is_first = frame_.subheadings.empty();
      const bool follows_heading =
          !is_first && !is_units_row(rows_[frame_.subheadings.back()], frame_.holds_numbers);
      if (!((is_first || follows_heading) && is_units_row(row, frame_.holds_numbers)) &&
          !is_further_header(row, header, follows_heading, frame_.holds_numbers,
                             rows_below(*next))) {
        return;
      }
      frame_.subheadings.push_back(*next);
      frame_.first_data = *next + 1;
    }
  }

  // As with samples #1, #2 and #3, or colours.
  bool hashes_are_labels() const {
    size_t labelled = 0;
    size_t others = 0;
    for (const TextRow& row : rows_.subspan(rows_.size() / 2)) {
      if (row.is_blank()) continue;
      const bool is_label = starts_with_hash(row) && row.extent() > 1 && row[0].size() > 1 &&
                            row[0].find(' ') == std::string_view::npos;
      ++(is_label ? labelled : others);
    }
    return labelled > others;
  }

  // The commonest, unless rows may stop short. A tie goes to the lower rows, as titles are above.
  void measure_width() {
    std::map<size_t, size_t> counts;
    size_t most = 0;
    for (const size_t index : kept_) {
      const size_t size = rows_[index].size();
      if (is_grid_ || request_.uneven_columns) {
        frame_.width = std::max(frame_.width, size);
      } else if (++counts[size] >= most) {
        most = counts[size];
        frame_.width = size;
      }
    }
  }

  void profile_columns() {
    const size_t first = kept_.size() - std::clamp<size_t>(kept_.size() - 1, 1, kRowsProfiled);
    for (size_t column = 0; column < frame_.width; ++column) {
      size_t filled = 0;
      size_t numbers = 0;
      size_t truths = 0;
      size_t words = 0;
      for (size_t place = first; place < kept_.size(); ++place) {
        const std::string_view cell = kept(place)[column];
        filled += cell.empty() ? 0 : 1;
        if (looks_like_number(cell)) {
          ++numbers;
        } else if (!is_missing_number(cell)) {
          ++(truth_of(cell) ? truths : words);
        }
      }
      Kind kind = truths > words ? Kind::truth : Kind::text;
      if (numbers > 0 && numbers >= words + truths) kind = Kind::number;
      const bool is_sparse = 2 * filled < kept_.size() - first;
      kinds_.push_back(is_sparse && !(request_.uneven_columns && numbers > 0) ? Kind::sparse
                                                                              : kind);
      frame_.holds_numbers.push_back(kind == Kind::number);
    }
  }

  static bool is_value(std::string_view cell, Kind kind) {
    // Alone at the top, "y" and "t" are headings.
    return looks_like_number(cell) || (kind == Kind::truth && cell.size() > 1 && truth_of(cell));
  }

  // It has no word where the table has numbers, and some number or missing value there.
  bool is_data(const TextRow& row) const {
    bool has_value = false;
    for (size_t column = 0; column < kinds_.size(); ++column) {
      if (kinds_[column] != Kind::number && kinds_[column] != Kind::truth) continue;
      if (row[column].empty()) continue;
      if (!is_value(row[column], kinds_[column]) && !is_missing_number(row[column])) return false;
      has_value = true;
    }
    return has_value;
  }

  static std::vector<std::string_view> cells(const TextRow& row) {
    std::vector<std::string_view> all;
    for (size_t index = 0; index < row.size(); ++index) all.push_back(row[index]);
    return all;
  }

  // It has a cell over every column, save the first, which may be row names. A title has not.
  bool spans_table(const TextRow& row) const {
    if (row.is_broken) return false;
    const size_t shift = is_one_short(row) ? 1 : 0;
    const auto in_use = [](Kind kind) { return kind != Kind::sparse; };
    const size_t first = std::ranges::find_if(kinds_, in_use) - kinds_.begin();
    const bool is_alone = std::ranges::count_if(kinds_, in_use) == 1;
    for (size_t column = first + (is_alone ? 0 : 1); column < kinds_.size(); ++column) {
      if (in_use(kinds_[column]) && (column < shift || row[column - shift].empty())) return false;
    }
    return true;
  }

  bool is_one_short(const TextRow& row) const {
    return row.size() + 1 == frame_.width && has_row_names();
  }

  // Rows that are one cell longer than the header could as well be split at a decimal comma.
  bool has_row_names() const {
    if (!row_names_) row_names_ = !is_grid_ && first_cells_are_names();
    return *row_names_;
  }

  bool first_cells_are_names() const {
    if (kinds_.back() == Kind::sparse) return false;
    std::unordered_set<std::string_view> seen;
    for (const size_t index : kept_) {
      const TextRow& row = rows_[index];
      if (row.size() != frame_.width) continue;
      if (seen.empty() && !is_data(row) && std::ranges::count(kinds_, Kind::number) > 0) {
        return false;  // this is the header, and the short row a title
      }
      const bool is_measure = looks_like_number(row[0]) &&
                              row[0].find_first_not_of("0123456789") != std::string_view::npos;
      if (row[0].empty() || is_measure || !seen.insert(row[0]).second) return false;
    }
    return !request_.uneven_columns || seen.size() + 1 == kept_.size();
  }

  // The first row with the names asked for, unless another such row below spans the table.
  bool find_named_header() {
    if (request_.uses.empty()) return false;
    std::optional<size_t> partial;
    size_t data_above = 0;
    for (size_t index = first_row_; index < std::min(rows_.size(), first_row_ + kMostRowsAbove);
         ++index) {
      const TextRow& row = rows_[index];
      if (starts_with_hash(row) && uncommented(row).size() == frame_.width &&
          has_wanted_names(uncommented(row), request_) && precedes_data(index)) {
        return take_header(index, uncommented(row));
      }
      if (!row.is_broken && has_wanted_names(row, request_) &&
          (!frame_.skips(row) || precedes_data(index))) {
        if (spans_table(row) && data_above < 3) return take_header(index, row);
        if (!partial && data_above == 0) partial = index;
      }
      if (row.is_blank()) data_above = 0;
      if (!frame_.skips(row) && spans_table(row) && is_data(row)) ++data_above;
      if (partial && data_above > 0) break;
    }
    return partial && take_header(*partial, rows_[*partial]);
  }

  bool precedes_data(size_t index) const {
    const auto next = std::ranges::upper_bound(kept_, index);
    if (next == kept_.end()) return false;
    const bool is_all_text = std::ranges::count(frame_.holds_numbers, true) == 0;
    return is_data(rows_[*next]) ||
           (is_all_text && next == kept_.begin() && !has_wanted_names(rows_[*next], request_));
  }

  // Of the comments that lie on the data and have a word for each column, the first.
  bool find_commented_header(size_t first_data) {
    std::optional<size_t> found;
    for (size_t index = first_data; index-- > 0 && starts_with_hash(rows_[index]);) {
      const TextRow bare = uncommented(rows_[index]);
      if (bare.size() != frame_.width || !is_header(bare)) break;
      found = index;
    }
    if (!found || frame_.width == 1) return false;
    return take_header(*found, is_grid_ ? rows_[*found] : uncommented(rows_[*found]));
  }

  // With no index before them, the columns keep the names of a file that has no header.
  void start_without_header(size_t index) {
    const Numbering numbering = numbers_columns(rows_[index], rows_below(index));
    frame_.may_number_columns = numbering == Numbering::perhaps;
    frame_.first_data = numbering == Numbering::surely ? index + 1 : index;
    if (numbering == Numbering::surely && rows_[index][0].empty()) take_header(index, rows_[index]);
  }

  void find_likely_header() {
    const size_t end = std::min(kept_.size(), kMostRowsAbove);
    size_t top = 0;
    while (top < end && !spans_table(kept(top)) && !is_data(kept(top))) ++top;
    if (top == end) top = 0;
    if (top + 1 < end && repeats_names(kept(top)) && is_header(kept(top + 1)) &&
        !is_units_row(kept(top + 1), frame_.holds_numbers)) {
      ++top;
    }

    if (is_data(kept(top)) && request_.uses.empty() && find_commented_header(kept_[top])) return;
    if (!is_data(kept(top)) || request_.is_matrix() || has_year_heading(top)) {
      take_header(kept_[top], kept(top));
    } else if (top > 0 && is_header_with_gaps(kept(top - 1))) {
      take_header(kept_[top - 1], kept(top - 1));
    } else {
      start_without_header(kept_[top]);
    }
  }

  // It has a word over each column of numbers, and there is such a column.
  bool is_header(const TextRow& row) const {
    bool heads_numbers = false;
    for (size_t column = 0; column < kinds_.size(); ++column) {
      if (kinds_[column] != Kind::number || row[column].empty()) continue;
      if (looks_like_number(row[column]) || is_missing_number(row[column])) return false;
      heads_numbers = true;
    }
    return heads_numbers && spans_table(row);
  }

  // As a row of group names over the header does.
  static bool repeats_names(const TextRow& row) {
    for (size_t index = 1; index < row.size(); ++index) {
      if (!row[index].empty() && row[index] == row[index - 1]) return true;
    }
    return false;
  }

  // "country,2020" over "Chad,1.5".
  bool has_year_heading(size_t top) const {
    const auto lies_in = [](std::string_view cell, double low, double high) {
      const double value = Readings(cell).with_point.value_or(0);
      return value >= low && value <= high;
    };
    if (kinds_[0] != Kind::text) return false;
    for (size_t column = 1; column < kinds_.size(); ++column) {
      if (kept(top)[column].size() != 4 || !lies_in(kept(top)[column], 1900, 2100)) continue;
      const auto is_near = [&](size_t index) { return lies_in(rows_[index][column], 1000, 3000); };
      if (std::ranges::count_if(kept_, is_near) == 1) return true;
    }
    return false;
  }

  bool is_header_with_gaps(const TextRow& row) const {
    const auto all = cells(row);
    const auto filled = all.size() - std::ranges::count(all, "");
    return filled >= 2 && !row.is_broken && (is_grid_ || row.size() + 1 >= frame_.width);
  }

  bool take_header(size_t index, const TextRow& row) {
    frame_.header = index;
    frame_.has_row_names = is_one_short(row);
    if (frame_.has_row_names) frame_.names.emplace_back();
    for (const std::string_view cell : cells(row)) frame_.names.push_back(composed(cell));
    if (!frame_.has_row_names && !is_grid_) {
      frame_.width = std::max(row.extent(), std::min(row.size(), frame_.width));
    }
    return true;
  }

  std::span<const TextRow> rows_;
  const Request& request_;
  bool is_grid_;
  Frame frame_;
  size_t first_row_ = 0;  ///< below any settings
  std::vector<size_t> kept_;
  std::vector<Kind> kinds_;
  mutable std::optional<bool> row_names_;
};

}  // namespace

Frame find_frame(std::span<const TextRow> rows, const Request& request, bool is_grid) {
  return FrameFinder(rows, request, is_grid).find();
}

}  // namespace restrap
