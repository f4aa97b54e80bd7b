#include "report/notes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace restrap {

std::vector<std::string> notes_and_reasons(const Record& record) {
  std::vector<std::string> notes = record.notes;
  for (const Result& result : record.results) {
    for (const Interval& interval : result.intervals) {
      if (interval.reason.empty()) continue;
      const std::string note = fmt::format(
          "{}: {}.", interval.name == "auto" ? "auto chose " + interval.method : interval.name,
          interval.reason);
      if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
    }
  }
  return notes;
}

}  // namespace restrap
