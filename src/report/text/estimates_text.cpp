#include <cmath>

#include "report/digits.hpp"
#include "report/phrases.hpp"
#include "report/text/histogram_text.hpp"
#include "report/text/sections.hpp"

namespace restrap {
namespace {

std::string picture(const Result& result) {
  if (result.histogram.counts.empty()) return "";
  const size_t intervals = result.intervals.size();
  const Interval marked = intervals == 0 ? Interval() : result.intervals[0];
  const std::string what =
      intervals == 0 ? "estimate itself" : (intervals == 1 ? "interval" : "first interval");
  return "\n  The resampled estimates, with the " + what + " marked:\n" +
         histogram_text(result.histogram, result.estimate, marked.low, marked.high);
}

std::string in_detail(const Result& result, const Record& record) {
  TextRows rows = uncertainty_rows(result, record.resamples);
  if (rows.empty()) return estimate_line(result);
  if (!std::isnan(result.bias)) rows.push_back({"bias", bias_text(result, record.resamples)});
  return estimate_line(result) + "\n" + aligned(rows, 2) + picture(result);
}

std::string as_table(const Record& record) {
  const std::string interval = interval_heading(record.results);
  TextRows rows = {leading_headings(record, "estimate")};
  append(rows, {"se", interval, interval.empty() ? "" : "method"});
  for (const Result& result : record.results) {
    rows.push_back(leading_cells(result));
    append(rows, {se_text(result, record.resamples)});
    const size_t column = rows.back().size();
    for (const Interval& each : result.intervals) {
      if (rows.back().size() > column) rows.emplace_back(column);
      append(rows, {interval_text(each, result), method_text(each)});
    }
  }
  return aligned(rows, 0);
}

}  // namespace

std::string estimates_text(const Record& record) {
  return record.results.size() > kMostInDetail ? as_table(record)
                                               : each_in_detail(record, in_detail);
}

}  // namespace restrap
