#include "io/xlsx/cell_formats.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "base/support/text.hpp"

namespace restrap {
namespace {

// Without literal text, padding, colours and conditions. Elapsed units such as [h] stay.
std::string placeholders_of(std::string_view code) {
  std::string kept;
  for (size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '"' || code[at] == '[') {
      const size_t end = std::min(code.size(), code.find(code[at] == '"' ? '"' : ']', at + 1));
      if (is_one_of(code.substr(at, end - at), {"[h", "[hh", "[m", "[mm", "[s", "[ss"}))
        kept += 'h';
      at = end;
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else {
      kept += code[at];
    }
  }
  return folded(kept);
}

}  // namespace

// Those from 27 to 36 and from 50 up are for East Asian languages and Thai.
CellFormat built_in_format(size_t id) {
  const auto within = [id](size_t first, size_t last) { return id >= first && id <= last; };
  if (within(18, 21) || within(32, 33) || within(45, 47) || within(75, 76) || within(78, 80)) {
    return CellFormat::time;
  }
  const bool is_date = within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81);
  return is_date ? CellFormat::date : CellFormat::number;
}

CellFormat format_of_code(std::string_view code) {
  const std::string letters = placeholders_of(code);
  if (letters.find_first_of("0#?") <= letters.find_first_of("ymdhs")) return CellFormat::number;
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  return has("hs") && !has("yd") ? CellFormat::time : CellFormat::date;
}

std::string date_text(double days, bool counts_from_1904) {
  // The other system counts a 29 February 1900, as day 60. Writers of earlier dates know better.
  const double days_to_1970 = counts_from_1904 ? 24107 : (days >= 0 && days < 60 ? 25568 : 25569);
  return date_text((days - days_to_1970) * 86400);
}

std::string date_text(double seconds_since_1970) {
  using namespace std::chrono;
  const sys_time<milliseconds> time(milliseconds(std::llround(seconds_since_1970 * 1000)));
  const sys_days midnight = floor<std::chrono::days>(time);
  const year_month_day date(midnight);
  const hh_mm_ss clock(time - midnight);
  std::string day =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (time == midnight) return day;
  return fmt::format("{} {:02}:{:02}:{:02}.{:03}", day, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

}  // namespace restrap
