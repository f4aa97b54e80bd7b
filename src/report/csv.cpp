#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "restrap/report.hpp"
#include "support/text.hpp"
#include "table/column_builder.hpp"

namespace restrap {
namespace {

std::string cell(double value) { return std::isfinite(value) ? fmt::format("{}", value + 0.0) : ""; }

std::string cell(uint64_t value) { return std::to_string(value); }

// An apostrophe keeps a spreadsheet from running text as a formula.
std::string cell(const std::string& text) {
  std::string safe = printable(text);
  const std::string_view start = trimmed(safe);
  if (start.find_first_of("=+-@") == 0 && !parse_cell(start)) safe.insert(0, "'");
  if (safe.find_first_of(",;\"") == std::string::npos && start.size() == text.size()) return safe;
  std::string quoted = "\"";
  for (const char c : safe) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

template <class T>
std::string cell(const std::optional<T>& value) {
  return value ? cell(*value) : "";
}

template <class... Cells>
std::string cells(const Cells&... values) {
  return (("," + cell(values)) + ...);
}

std::string summary(const Result& result) {
  return cell(result.name) +
         cells(result.group, result.n, result.estimate, result.se, result.bias, result.undefined);
}

std::string influence_rows(const Record& record) {
  std::string text = "name,group,n,estimate,se,bias,undefined,most_influential,unit,estimate_without\n";
  for (const Result& result : record.results) {
    const std::string start = summary(result) + cells(result.most_influential);
    for (const Influence& each : result.influence) {
      text += start + cells(each.unit, each.estimate_without) + '\n';
    }
    if (result.influence.empty()) text += start + ",,\n";
  }
  return text;
}

}  // namespace

std::string to_csv(const Record& record) {
  if (record.command == "jackknife") return influence_rows(record);
  std::string text =
      "name,group,n,estimate,se,bias,undefined,interval,method,level,low,high,low_error,high_error,"
      "resamples,seed\n";
  const std::vector<Interval> no_interval(1);
  for (const Result& result : record.results) {
    for (const Interval& each : result.intervals.empty() ? no_interval : result.intervals) {
      text += summary(result) +
              cells(each.name, each.method, each.level, each.low, each.high, each.low_error,
                    each.high_error, record.resamples, record.seed) + '\n';
    }
  }
  return text;
}

std::string replicates_csv(const Record& record) {
  std::string text;
  size_t rows = 0;
  for (const Result& result : record.results) {
    text += cell(result.name + (result.group ? " [" + *result.group + "]" : "")) + ',';
    rows = std::max(rows, result.replicates.size());
  }
  for (size_t row = 0; row < rows; ++row) {
    text.back() = '\n';
    for (const Result& result : record.results) {
      const bool has_value = row < result.replicates.size() && std::isfinite(result.replicates[row]);
      text += (has_value ? cell(result.replicates[row]) : "NA") + ',';
    }
  }
  if (!text.empty()) text.back() = '\n';
  return text;
}

}  // namespace restrap
