#include <algorithm>
#include <cmath>

#include "report/csv_cells.hpp"
#include "report/models.hpp"
#include "restrap/report.hpp"

namespace restrap {
namespace {

std::string summary(const Result& result) {
  return cell(result.name) +
         cells(result.group, result.n, result.estimate, result.se, result.bias, result.undefined);
}

std::string influence_rows(const Record& record) {
  std::string text =
      "name,group,n,estimate,se,bias,undefined,most_influential,unit,estimate_without\n";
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
  if (record.command == "cv") return cv_csv(record);
  std::string text =
      "name,group,n,estimate,se,bias,undefined,interval,method,level,low,high,low_error,high_error,"
      "resamples,seed\n";
  const std::vector<Interval> no_interval(1);
  for (const Result& result : record.results) {
    for (const Interval& each : result.intervals.empty() ? no_interval : result.intervals) {
      text += summary(result) +
              cells(each.name, each.method, each.level, each.low, each.high, each.low_error,
                    each.high_error, record.resamples, record.seed) +
              '\n';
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
      const bool has_value =
          row < result.replicates.size() && std::isfinite(result.replicates[row]);
      text += (has_value ? cell(result.replicates[row]) : "NA") + ',';
    }
  }
  if (!text.empty()) text.back() = '\n';
  return text;
}

}  // namespace restrap
