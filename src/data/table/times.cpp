#include "data/table/times.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstring>
#include <ctime>

#include "base/simd/sort.hpp"
#include "base/support/text.hpp"
#include "data/table/cells.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

// strptime formats, in which '/' also stands for '-' and '.'. The empty one is a time alone.
constexpr std::array kDateFormats = {
    "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y",  "%d/%m/%y",     "%m/%d/%y", "%d %b %Y",
    "%d/%b/%Y", "%d/%b/%y", "%b %d, %Y", "%b %d %Y",     "%Y/%m",    "%m/%Y",
    "%b %Y",    "%b/%Y",    "%b/%y",     "%a, %d %b %Y", ""};

// Seconds into the day, less the zone's offset.
std::optional<double> time_of_day(const char* text) {
  text += *text == 'T' || *text == ',' ? 1 : 0;
  if (trimmed(text).empty()) return 0;
  std::tm clock{};
  const char* rest = strptime(text, " %H:%M", &clock);
  if (rest == nullptr) return std::nullopt;
  double seconds = 0;
  if (*rest == ':') {
    const std::string_view digits(rest + 1, std::strspn(rest + 1, "0123456789."));
    seconds = parse_cell(digits).value_or(kNaN);
    rest += 1 + digits.size();
  }
  const std::string_view suffix = trimmed(rest);
  if (same_ignoring_case(suffix, "AM") || same_ignoring_case(suffix, "PM")) {
    clock.tm_hour = clock.tm_hour % 12 + (same_ignoring_case(suffix, "PM") ? 12 : 0);
  } else if (!suffix.empty() && suffix != "UTC" && suffix != "GMT") {
    rest = strptime(rest, " %z", &clock);
    if (rest == nullptr || *rest != '\0') return std::nullopt;
  }
  if (std::isnan(seconds)) return std::nullopt;
  return 3600.0 * clock.tm_hour + 60.0 * clock.tm_min + seconds -
         static_cast<double>(clock.tm_gmtoff);
}

// "2024 Q2" and "Q2 2024" become the quarter's first month. Other text stays as it is.
std::string with_month_for_quarter(const std::string& text) {
  const size_t at = text.find('Q');
  if (text.size() < 6 || text.size() > 7 || (at != 0 && at != text.size() - 2)) return text;
  const int quarter = text[at + 1] - '0';
  if (quarter < 1 || quarter > 4) return text;
  return fmt::format("{}/{}", text.substr(at == 0 ? text.size() - 4 : 0, 4), 3 * quarter - 2);
}

std::optional<double> seconds_since_1970(const std::string& level, std::string_view format) {
  if (format.empty() && level.find(':') == std::string::npos) return std::nullopt;
  std::string text = with_month_for_quarter(level);
  const auto date_end =
      text.begin() + static_cast<ptrdiff_t>(std::min(text.size(), text.find(':')));
  std::replace_if(
      text.begin(), date_end, [](char c) { return c == '-' || c == '.'; }, '/');
  std::tm fields{};
  fields.tm_year = 70;
  fields.tm_mday = 1;
  const char* rest = strptime(text.c_str(), format.data(), &fields);
  if (rest == nullptr || fields.tm_year < -900) return std::nullopt;  // %Y would take 24 as a year
  const std::chrono::year_month_day date(std::chrono::year(1900 + fields.tm_year),
                                         std::chrono::month(fields.tm_mon + 1),
                                         std::chrono::day(fields.tm_mday));
  const auto clock = time_of_day(rest);
  if (!date.ok() || !clock || std::abs(*clock) > 2 * 86400) return std::nullopt;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
         *clock;
}

// As many of the levels as can be read, from the first on.
template <class Parse>
std::vector<double> read_all(std::span<const std::string> levels, Parse parse) {
  std::vector<double> times;
  for (const std::string& level : levels) {
    const std::optional<double> time = parse(level);
    if (!time || std::isnan(*time)) break;
    times.push_back(*time);
  }
  return times;
}

std::vector<double> read_dates(std::span<const std::string> levels, std::string_view format) {
  return read_all(levels,
                  [&](const std::string& text) { return seconds_since_1970(text, format); });
}

size_t steps_back(std::span<const double> times) {
  size_t count = 0;
  for (size_t i = 1; i < times.size(); ++i) count += times[i] < times[i - 1] ? 1 : 0;
  return count;
}

std::vector<double> in_each_row(const Labels& labels, std::span<const double> of_level) {
  std::vector<double> times;
  for (const uint32_t code : labels.codes) {
    times.push_back(code == Labels::kMissing ? kNaN : of_level[code]);
  }
  return times;
}

// Only the order of times matters, so ranks can stand for those that a double cannot hold.
std::vector<double> exact_ranks(const TableColumn& column) {
  const auto time_in = [&](Row row) {
    return std::pair(column.numbers[row], column.remainders[row]);
  };
  std::vector<Row> rows;
  for (Row row = 0; row < column.numbers.size(); ++row) {
    if (!std::isnan(column.numbers[row])) rows.push_back(row);
  }
  std::ranges::sort(rows, {}, time_in);
  std::vector<double> ranks(column.numbers.size(), kNaN);
  double rank = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    rank += i > 0 && time_in(rows[i]) != time_in(rows[i - 1]) ? 1 : 0;
    ranks[rows[i]] = rank;
  }
  return ranks;
}

}  // namespace

std::optional<double> iso_date(const std::string& text) {
  return seconds_since_1970(text, kDateFormats[0]);
}

std::optional<double> iso_duration(const std::string& text) {
  if (!text.starts_with('P')) return seconds_since_1970(text, "");
  constexpr std::string_view kUnits = "DHMS";
  constexpr std::array kSeconds = {86400, 3600, 60, 1};
  double seconds = 0;
  for (std::string_view rest = std::string_view(text).substr(1); !rest.empty();) {
    if (rest.starts_with('T')) rest.remove_prefix(1);
    const size_t end = rest.find_first_of(kUnits);
    if (end == std::string_view::npos) return std::nullopt;
    seconds += plain_value(rest.substr(0, end), '.') * kSeconds[kUnits.find(rest[end])];
    rest.remove_prefix(end + 1);
  }
  return std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

Values times_of_rows(const Table& table, std::string_view column) {
  const TableColumn& found = table.column(column);
  if (found.first_text) return in_each_row(found.labels, times_of_levels(table, column));
  return found.remainders.empty() ? found.numbers : exact_ranks(found);
}

std::optional<std::vector<double>> times_in(const TableColumn& column) {
  const std::vector<std::string>& levels = column.labels.levels;
  if (std::ranges::all_of(levels, looks_like_number)) return std::nullopt;
  std::vector<double> best;
  for (const char* format : kDateFormats) {
    std::vector<double> times = read_dates(levels, format);
    if (times.size() < levels.size()) continue;
    if (best.empty() || steps_back(times) < steps_back(best)) best = std::move(times);
  }
  return best.empty() ? std::nullopt : std::optional(in_each_row(column.labels, best));
}

std::vector<double> times_of_levels(const Table& table, std::string_view column) {
  const Labels& labels = table.labels(column);
  const auto place_of = [&](size_t level) {
    return table.place(std::ranges::find(labels.codes, level) - labels.codes.begin());
  };
  std::vector<double> best = read_all(labels.levels, parse_cell);
  if (best.size() == labels.levels.size()) return best;
  for (const char* format : kDateFormats) {
    std::vector<double> times = read_dates(labels.levels, format);
    if (best.size() == labels.levels.size() && times.size() == best.size() &&
        sorting_order(times) != sorting_order(best)) {
      const size_t level = std::ranges::mismatch(times, best).in1 - times.begin();
      fail(
          "Column {} could have the day or the month first, as {} in {} shows, and the order of "
          "the rows depends on which. Write dates as 2024-03-31.",
          in_quotes(column), in_quotes(labels.levels[level]), place_of(level));
    }
    if (times.size() > best.size()) best = std::move(times);
  }
  if (best.size() == labels.levels.size()) return best;
  fail(
      "Column {} has {} in {}, which is not a number or a date{}. Write dates as 2024-03-31 14:05.",
      in_quotes(column), in_quotes(labels.levels[best.size()]), place_of(best.size()),
      best.empty() ? "" : " like those above it");
}

}  // namespace restrap
