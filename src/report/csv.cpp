#include <algorithm>
#include <cmath>

#include "report/csv_cells.hpp"
#include "report/models.hpp"
#include "restrap/report.hpp"
#include "support/fail.hpp"

namespace restrap {
namespace {

std::string truth(bool value) { return value ? "true" : "false"; }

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

std::string feature_rows(const Record& record) {
  std::string text =
      "name,n,estimate,statistic,p,p_less,p_greater,p_error,exact,resamples,p_maxt,q_bh\n";
  for (const Result& result : record.results) {
    const Test test = result.test.value_or(Test());
    text += cell(result.name) +
            cells(result.n, result.estimate, test.statistic, test.p, test.p_less, test.p_greater,
                  test.p_error, truth(test.exact), test.resamples, test.p_maxt, test.q_bh) +
            '\n';
  }
  return text;
}

std::string coverage_rows(const Record& record) {
  std::string text = "name,n,truth,kind,method,rate,error,miss_low,miss_high,median_width,open\n";
  for (const Result& result : record.results) {
    const std::string start = cell(result.name) + cells(result.n, result.estimate);
    for (const Coverage& each : result.coverage) {
      text += start + ",coverage" +
              cells(each.method, each.coverage, each.coverage_error, each.miss_low, each.miss_high,
                    each.median_width, each.open) +
              '\n';
    }
    for (const Rate& each : result.rejections)
      text += start + ",rejection" + cells(each.name, each.rate, each.error) + ",,,,\n";
    for (const Rate& each : result.warned)
      text += start + ",warning" + cells(each.name, each.rate, each.error) + ",,,,\n";
  }
  return text;
}

std::string test_cells(const Result& result, const Record& record) {
  const Test test = result.test.value_or(Test());
  return cells(result.groups.empty() ? "" : result.groups[0].label, result.effect, test.method,
               test.statistic, test.p, test.p_less, test.p_greater, test.p_error, truth(test.exact),
               test.p_maxt, record.omnibus ? record.omnibus->p : kNoValue,
               result.classical ? result.classical->p : kNoValue,
               std::string(result.gate ? result.gate->outcome_name() : ""));
}

std::string interval_rows(const Record& record) {
  const bool has_tests = std::ranges::any_of(
      record.results, [](const Result& result) { return result.test.has_value(); });
  std::string text =
      "name,group,n,estimate,se,bias,undefined,interval,method,level,low,high,low_error,high_error,"
      "resamples,seed";
  text += has_tests ? ",reference,effect,test,statistic,p,p_less,p_greater,p_error,exact,p_maxt,p_"
                      "omnibus,p_classical,gate\n"
                    : "\n";
  const std::vector<Interval> no_interval(1);
  for (const Result& result : record.results) {
    for (const Interval& each : result.intervals.empty() ? no_interval : result.intervals) {
      text += summary(result) +
              cells(each.name, each.method, each.level, each.low, each.high, each.low_error,
                    each.high_error, record.resamples, record.seed) +
              (has_tests ? test_cells(result, record) : "") + '\n';
    }
  }
  return text;
}

}  // namespace

std::string to_csv(const Record& record) {
  if (record.command == "jackknife") return influence_rows(record);
  if (record.command == "features") return feature_rows(record);
  if (record.command == "simulate") return coverage_rows(record);
  return record.command == "cv" ? cv_csv(record) : interval_rows(record);
}

std::string replicates_csv(const Record& record) {
  std::string text;
  size_t rows = 0;
  for (const Result& result : record.results) {
    text += cell(result.name + (result.group ? " [" + *result.group + "]" : "")) + ',';
    rows = std::max(rows, result.replicates.size());
  }
  if (rows == 0) fail("There are no replicates to save: this run of {} drew none.", record.command);
  for (size_t row = 0; row < rows; ++row) {
    text.back() = '\n';
    for (const Result& result : record.results) {
      const bool has_value =
          row < result.replicates.size() && std::isfinite(result.replicates[row]);
      text += (has_value ? cell(result.replicates[row]) : "NA") + ',';
    }
  }
  text.back() = '\n';
  return text;
}

}  // namespace restrap
