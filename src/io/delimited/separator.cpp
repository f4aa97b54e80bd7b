#include "io/delimited/separator.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "data/table/cells.hpp"
#include "io/layout/header.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

constexpr std::string_view kSigns = "\t;|,";

// The table that one separator makes of the lines.
struct ValidationRun {
  ValidationRun(std::string_view lines, Separator tried, const Request& request)
      : separator(tried) {
    try {
      Tokenizer(separator, "", [&](TextRow& row) { rows.push_back(row); }).feed(lines);
    } catch (const Error&) {
      is_cut_short = true;  // if the fault is real, reading the file reports it
    }
    frame = find_frame(rows, request, false);
    for (size_t index = frame.first_data; index < frame.end; ++index) {
      const TextRow& row = rows[index];
      if (frame.skips(row)) continue;
      const bool fits = !row.is_broken && row.extent() <= frame.width &&
                        (row.size() >= frame.width || (request.uneven_columns && data > 0));
      if (data++ == 0) first_fits = fits;
      if (!fits) continue;
      ++fitting;
      for (size_t column = 0; column < row.size(); ++column) {
        if (looks_like_number(row[column])) number_size += row[column].size();
      }
    }
  }

  bool is_table() const { return frame.width > 1 && 2 * fitting >= data; }
  bool has_full_header() const {
    return is_table() && frame.header && !frame.has_row_names && (first_fits || data == 0);
  }
  /// The right separator leaves the numbers whole.
  auto merit() const {
    return std::tuple(is_table(), has_full_header(), number_size, frame.header.has_value());
  }
  bool header_has(char sign) const {
    return frame.header && rows[*frame.header].text().find(sign) != std::string_view::npos;
  }

  template <class Test>
  size_t count_data(Test test) const {
    return std::count_if(
        rows.begin() + static_cast<ptrdiff_t>(frame.first_data),
        rows.begin() + static_cast<ptrdiff_t>(std::max(frame.first_data, frame.end)),
        [&](const TextRow& row) { return !frame.skips(row) && test(row); });
  }

  Separator separator;
  std::vector<TextRow> rows;
  Frame frame;
  size_t data = 0;
  size_t fitting = 0;
  size_t number_size = 0;
  bool first_fits = false;
  bool is_cut_short = false;
};

std::string_view first_lines(std::string_view text) {
  constexpr size_t kFewest = 8;
  constexpr size_t kMost = 600;
  constexpr size_t kEnoughText = 1U << 16U;
  size_t end = 0;
  for (size_t lines = 0; lines < kMost && (lines < kFewest || end < kEnoughText); ++lines) {
    const size_t next = text.find_first_of("\r\n", end);
    if (next == std::string_view::npos) break;
    end = next + 1;
  }
  return text.substr(0, end);
}

// Whether commas that could part two columns are inside the numbers of one.
bool is_one_column(const ValidationRun& whole, const ValidationRun& split, const Request& request) {
  const auto is_number = [](const TextRow& row) {
    return looks_like_number(row[0]) || is_missing_number(row[0]);
  };
  if (2 * whole.count_data(is_number) <= whole.data) return false;
  if (!split.is_table() || split.fitting < split.data) return true;
  // Every line splits alike, so only a header of one name says that it should not.
  if (whole.frame.header) return true;
  if (split.separator == ',' && request.uses.empty() && split.frame.width == 2) {
    const TextRow& row = whole.rows[whole.frame.first_data];
    fail(
        "Line {} is {}, and no header says if that is one number or two. For one column, give "
        "⟦decimal=comma⟧ (or point, if the comma groups thousands). For two, name one, as in "
        "⟦stat='mean(x2)'⟧.",
        row.line, row.shown());
  }
  return false;
}

// In "id,dose" over "a,1,5", the rows are long because of a decimal comma, and "a" is no row name.
void check_row_names(const ValidationRun& trial, std::string_view lines,
                     const std::string& source) {
  if (trial.separator != ',' || !trial.frame.has_row_names || lines.find("\",") != lines.npos) {
    return;
  }
  const TextRow& header = trial.rows[*trial.frame.header];
  const auto has_fraction = [](const TextRow& row) {
    for (size_t column = 1; column < row.size(); ++column) {
      if (Readings(fmt::format("{},{}", row[column - 1], row[column])).is_number()) return true;
    }
    return false;
  };
  if (trial.fitting == 0 || trial.count_data(has_fraction) < trial.fitting) return;
  fail(
      "Line {} of {} has {} cells, but the header has {}. If a number has a comma in it, put it in "
      "quotes or part the columns with semicolons. If the rows start with names, start the "
      "header with a comma.",
      trial.rows[trial.frame.first_data].line, source, trial.frame.width, header.size());
}

}  // namespace

Separator find_separator(std::string_view lines, const std::string& source, const Request& request,
                         std::optional<char> decimal) {
  lines = first_lines(lines);
  const ValidationRun whole(lines, kOneColumn, request);
  ValidationRun best = whole;
  std::optional<Separator> faulty;
  const auto consider = [&](Separator separator, std::string_view sign) {
    if (lines.find(sign) == std::string_view::npos) return;
    ValidationRun trial(lines, separator, request);
    if (trial.is_cut_short && trial.data == 0 && !faulty) faulty = separator;
    // "run name,dose" is parted by its comma, not by its space.
    if (best.has_full_header() && is_aligned(separator) && trial.header_has(best.separator)) return;
    if (trial.is_table() && trial.merit() > best.merit()) best = std::move(trial);
  };
  for (const char separator : kSigns) consider(separator, {&separator, 1});
  if (best.separator != '\t' || !best.has_full_header()) {
    consider(kWideGaps, "  ");
    consider(kSpaces, lines.find(' ') == std::string_view::npos ? "\t" : " ");
  }
  const auto splits_numbers = [&] {
    return best.separator == ',' && whole.number_size > best.number_size;
  };
  if (decimal == ',' && splits_numbers()) return kOneColumn;
  if (best.has_full_header()) return best.separator;
  if (decimal && splits_numbers()) return kOneColumn;
  if (best.is_table() && !is_one_column(whole, best, request)) {
    check_row_names(best, lines, source);
    return best.separator;
  }
  // No separator makes a table. One that is in the header and in some rows makes a ragged one.
  for (const char separator : kSigns) {
    const auto has_it = [&](const TextRow& row) { return row[0].find(separator) != row[0].npos; };
    if (whole.header_has(separator) && whole.count_data(has_it) > 0) return separator;
  }
  return faulty.value_or(kOneColumn);
}

}  // namespace restrap
