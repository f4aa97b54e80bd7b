#include <algorithm>
#include <cmath>

#include "report/data/csv_cells.hpp"
#include "report/gathered.hpp"
#include "report/models.hpp"
#include "restrap/report.hpp"

namespace restrap {
namespace {

std::string truth(bool value) { return value ? "true" : "false"; }

std::string summary(const Result& result) {
  return cell(result.name) +
         cells(result.group, result.n, result.estimate, result.se, result.bias, result.undefined);
}

void write_influence_rows(const Record& record, const Sink& sink) {
  sink("name,group,n,estimate,se,bias,undefined,most_influential,unit,estimate_without\n");
  for (const Result& result : record.results) {
    const std::string start = summary(result) + cells(result.most_influential);
    for (const Influence& each : result.influence) {
      sink(start + cells(each.unit, each.estimate_without) + '\n');
    }
    if (result.influence.empty()) sink(start + ",,\n");
  }
}

void write_feature_rows(const Record& record, const Sink& sink) {
  sink("name,n,estimate,statistic,p,p_less,p_greater,p_error,exact,resamples,p_maxt,q_bh\n");
  for (const Result& result : record.results) {
    const Test test = result.test.value_or(Test());
    sink(cell(result.name) +
         cells(result.n, result.estimate, test.statistic, test.p, test.p_less, test.p_greater,
               test.p_error, truth(test.exact), test.resamples, test.p_maxt, test.q_bh) +
         '\n');
  }
}

void write_coverage_rows(const Record& record, const Sink& sink) {
  sink("name,n,truth,kind,method,rate,error,miss_low,miss_high,median_width,open\n");
  for (const Result& result : record.results) {
    const std::string start = cell(result.name) + cells(result.n, result.estimate);
    for (const Coverage& each : result.coverage) {
      sink(start + ",coverage" +
           cells(each.method, each.coverage, each.coverage_error, each.miss_low, each.miss_high,
                 each.median_width, each.open) +
           '\n');
    }
    for (const Rate& each : result.rejections)
      sink(start + ",rejection" + cells(each.name, each.rate, each.error) + ",,,,\n");
    for (const Rate& each : result.warned)
      sink(start + ",warning" + cells(each.name, each.rate, each.error) + ",,,,\n");
  }
}

std::string test_cells(const Result& result, const Record& record) {
  const Test test = result.test.value_or(Test());
  return cells(result.groups.empty() ? "" : result.groups[0].label, result.effect, test.method,
               test.statistic, test.p, test.p_less, test.p_greater, test.p_error, truth(test.exact),
               test.p_maxt, record.omnibus ? record.omnibus->p : kNoValue,
               result.classical ? result.classical->p : kNoValue,
               std::string(result.gate ? result.gate->outcome_name() : ""));
}

void write_interval_rows(const Record& record, const Sink& sink) {
  const bool has_tests = std::ranges::any_of(
      record.results, [](const Result& result) { return result.test.has_value(); });
  sink(
      "name,group,n,estimate,se,bias,undefined,interval,method,level,low,high,low_error,high_error,"
      "resamples,seed");
  sink(has_tests ? ",reference,effect,test,statistic,p,p_less,p_greater,p_error,exact,p_maxt,"
                   "p_omnibus,p_classical,gate\n"
                 : "\n");
  const std::vector<Interval> no_interval(1);
  for (const Result& result : record.results) {
    for (const Interval& each : result.intervals.empty() ? no_interval : result.intervals) {
      sink(summary(result) +
           cells(each.name, each.method, each.level, each.low, each.high, each.low_error,
                 each.high_error, record.resamples, record.seed) +
           (has_tests ? test_cells(result, record) : "") + '\n');
    }
  }
}

}  // namespace

void write_csv(const Record& record, const Sink& sink) {
  if (record.command == "jackknife") return write_influence_rows(record, sink);
  if (record.command == "features") return write_feature_rows(record, sink);
  if (record.command == "simulate") return write_coverage_rows(record, sink);
  if (record.command == "cv") return sink(cv_csv(record));
  write_interval_rows(record, sink);
}

std::string to_csv(const Record& record) {
  return gathered([&](const Sink& sink) { write_csv(record, sink); });
}

void write_replicates(const Record& record, const Sink& sink) {
  const auto write_line = [&](auto cell_of) {
    std::string line;
    for (const Result& result : record.results) line += cell_of(result) + ',';
    if (!line.empty()) line.back() = '\n';
    sink(line);
  };
  write_line([](const Result& result) {
    return cell(result.name + (result.group ? " [" + *result.group + "]" : ""));
  });
  size_t rows = 0;
  for (const Result& result : record.results) rows = std::max(rows, result.replicates.size());
  for (size_t row = 0; row < rows; ++row) {
    write_line([&](const Result& result) {
      const std::vector<double>& values = result.replicates;
      return row < values.size() && std::isfinite(values[row]) ? cell(values[row]) : "NA";
    });
  }
}

std::string replicates_csv(const Record& record) {
  return gathered([&](const Sink& sink) { write_replicates(record, sink); });
}

}  // namespace restrap
