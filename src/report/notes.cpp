#include "report/notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace restrap {
namespace {

// A message that reads "SUBJECT in group 'LABEL': TEXT", with the labels of others like it.
struct AboutGroups {
  std::string subject;
  std::string text;
  std::string labels;
  size_t place;  ///< among the merged warnings
};

std::optional<AboutGroups> about_group(const std::string& message, size_t place) {
  constexpr std::string_view kLink = " in group ";
  const size_t link = message.find(kLink);
  const size_t end = message.find("': ");
  if (end == std::string::npos || link > end) return std::nullopt;
  const size_t label = link + kLink.size();
  return AboutGroups{message.substr(0, link), message.substr(end + 1),
                     message.substr(label, end + 1 - label), place};
}

}  // namespace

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

std::vector<Warning> merged_warnings(const Record& record) {
  std::vector<Warning> merged;
  std::vector<AboutGroups> seen;
  for (const Warning& warning : record.warnings) {
    const auto own = about_group(warning.message, merged.size());
    const auto like = std::ranges::find_if(seen, [&](const AboutGroups& other) {
      return own && own->subject == other.subject && own->text == other.text;
    });
    if (own && like != seen.end()) {
      like->labels += ", " + own->labels;
      merged[like->place].message = like->subject + " in groups " + like->labels + like->text;
      continue;
    }
    if (own) seen.push_back(*own);
    merged.push_back(warning);
  }
  return merged;
}

}  // namespace restrap
