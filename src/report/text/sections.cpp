#include "report/text/sections.hpp"

#include <cmath>

#include "base/support/text.hpp"
#include "report/digits.hpp"
#include "report/phrases.hpp"

namespace restrap {

std::string each_in_detail(const Record& record,
                           std::string (*in_detail)(const Result&, const Record&)) {
  std::string text;
  for (const Result& result : record.results)
    text += (text.empty() ? "" : "\n") + in_detail(result, record);
  return text;
}

std::string with_design(const std::string& line, const Result& result) {
  const std::string design = "(" + printable(result.design) + ")";
  const bool fits = text_width(line) + 3 + text_width(design) <= kPageWidth;
  return line + (fits ? "   " : "\n") + design + "\n";
}

std::string estimate_line(const Result& result) {
  return with_design(printable(title_of(result)) + " = " + estimate_text(result, result.estimate),
                     result);
}

TextRows uncertainty_rows(const Result& result, uint64_t resamples) {
  TextRows rows;
  for (const Interval& each : result.intervals)
    rows.push_back({interval_heading(each), interval_text(each, result), method_text(each)});
  if (!std::isnan(result.se)) rows.push_back({"standard error", se_text(result, resamples)});
  return rows;
}

std::vector<std::string> leading_headings(const Record& record, const std::string& estimate) {
  return {"statistic", record.results[0].group ? "group" : "", "n", estimate};
}

std::vector<std::string> leading_cells(const Result& result) {
  return {printable(result.formula), printable(result.group.value_or("")),
          with_commas(static_cast<double>(result.n)), estimate_text(result, result.estimate)};
}

}  // namespace restrap
