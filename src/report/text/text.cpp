#include <fmt/format.h>

#include <map>

#include "base/support/text.hpp"
#include "report/models.hpp"
#include "report/notes.hpp"
#include "report/text/sections.hpp"
#include "restrap/report.hpp"

namespace restrap {
namespace {

std::string footer(const Record& record) {
  // For a plain estimate the sentence would only repeat the heading.
  const bool shows_methods = !record.methods.empty() && record.command != "ci" &&
                             record.command != "jackknife" && record.command != "simulate";
  std::vector<std::string> notes = notes_and_reasons(record);
  if (record.resamples > 0 && record.seed && !shows_methods) {
    notes.push_back(fmt::format("{} resamples, seed {}.",
                                with_commas(static_cast<double>(record.resamples)), *record.seed));
  }
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes) text += wrapped(note, 2);
  return text + (record.warnings.empty() ? "" : "\n") + warnings_text(record) +
         (shows_methods ? "\n" + wrapped(record.methods, 2, "Methods: ") : "");
}

}  // namespace

std::string warnings_text(const Record& record) {
  std::string text;
  for (const Warning& warning : merged_warnings(record)) {
    text += wrapped(warning.message, 2, "Warning (" + warning.code + "): ");
  }
  return text;
}

std::string to_text(const Record& record) {
  static const std::map<std::string, std::string (*)(const Record&)> kSections = {
      {"ci", estimates_text}, {"jackknife", jackknife_text}, {"compare", tests_text},
      {"test", tests_text},   {"features", features_text},   {"simulate", simulation_text},
      {"cv", cv_text},        {"regress", regress_text}};
  return kSections.at(record.command)(record) + footer(record);
}

}  // namespace restrap
