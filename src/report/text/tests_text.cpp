#include <fmt/format.h>

#include <cmath>

#include "base/support/text.hpp"
#include "design/permutations/permutation_scheme.hpp"
#include "report/digits.hpp"
#include "report/phrases.hpp"
#include "report/text/histogram_text.hpp"
#include "report/text/sections.hpp"

namespace restrap {
namespace {

std::string heading(const Result& result) {
  if (result.groups.empty()) return estimate_line(result);
  return with_design(
      fmt::format("{}: {} = {}{}", printable(result.formula), printable(effect_name(result, "-")),
                  result.estimate > 0 && no_effect(result) == 0 ? "+" : "",
                  estimate_text(result, result.estimate)),
      result);
}

std::string p_with_error(const Test& test) {
  return p_text(test.p, test.p_error) +
         (test.p_error > 0 ? " ± " + significant(test.p_error, 1) : "");
}

// Where p comes from, with the statistic unless a picture is to show that.
std::string basis(const Test& test, bool is_pictured) {
  if (test.method == "inversion") return "from the " + test.statistic_name;
  if (test.method == "expansion") return "from an expansion of the exact distribution";
  if (test.method == "holm") return "the smallest p, by Holm's method";
  const std::string source =
      test.exact ? fmt::format("exact, of {} arrangements",
                               count_text({test.arrangements, test.log10_arrangements}))
                 : fmt::format("from {} {}", with_commas(static_cast<double>(test.resamples)),
                               test.method == "bootstrap" ? "resamples" : "random arrangements");
  return is_pictured ? source
                     : fmt::format("{}; {} = {}", source, test.statistic_name,
                                   significant(test.statistic, 3));
}

std::string null_picture(const Test& test) {
  if (test.null_distribution.counts.empty()) return "";
  return fmt::format("\n  The {} under the null, with the observed {} marked:\n",
                     test.statistic_name, significant(test.statistic, 3)) +
         histogram_text(test.null_distribution, test.statistic, kNoValue, kNoValue);
}

void add_test(const Result& result, const Test& test, bool is_pictured, TextRows& rows) {
  const bool names_null = result.groups.empty() || test.null != no_effect(result);
  rows.push_back({names_null ? "p against " + significant(test.null, 10) : "p-value",
                  p_with_error(test), basis(test, is_pictured)});
  const bool is_two_sided = test.alternative == "two-sided";
  rows.push_back(
      {"", "",
       fmt::format("{} ({}); tails: less {}, greater {}", is_two_sided ? "two-sided" : "one-sided",
                   is_two_sided ? test.two_sided : test.alternative,
                   sampled_p_text(test.p_less, test.resamples),
                   sampled_p_text(test.p_greater, test.resamples))});
  if (std::isnan(test.p_maxt)) return;
  rows.push_back(
      {"adjusted p", sampled_p_text(test.p_maxt, test.resamples), "for comparing several groups"});
}

// It is about means, whatever the statistic and the effect are.
void add_classical(const Result& result, const Classical& classical, TextRows& rows) {
  const Interval interval{.name = "", .method = "", .low = classical.low, .high = classical.high};
  rows.push_back({classical.name, "p = " + p_text(classical.p),
                  (result.groups.empty() ? "interval " : "the means differ by ") +
                      interval_text(interval, {.name = "", .se = result.se})});
}

void add_groups(const Result& result, TextRows& rows) {
  if (!result.groups.empty()) rows.emplace_back();
  const bool has_same_units = result.effect == "difference" && result.se > 0;
  for (const GroupSummary& group : result.groups) {
    rows.push_back(
        {printable(group.label),
         has_same_units ? estimate_text(result, group.estimate) : significant(group.estimate, 4),
         "n = " + with_commas(static_cast<double>(group.n))});
  }
}

std::string test_in_detail(const Result& result, const Record& record) {
  if (!result.test) return heading(result);
  const std::string picture = record.omnibus ? "" : null_picture(*result.test);
  TextRows rows = uncertainty_rows(result, record.resamples);
  add_test(result, *result.test, !picture.empty(), rows);
  if (result.classical) add_classical(result, *result.classical, rows);
  if (const auto& gate = result.gate)
    rows.push_back({"gate", std::string(gate->outcome_name()), gate_text(result, *gate)});
  add_groups(result, rows);
  return heading(result) + "\n" + aligned(rows, 2) + picture;
}

std::string tests_table(const Record& record) {
  const Result& first = record.results[0];
  TextRows rows = {leading_headings(
      record, first.groups.empty() ? "estimate"
                                   : first.effect + " from " + printable(first.groups[0].label))};
  append(rows, {interval_heading(record.results), "p", record.omnibus ? "adjusted p" : "",
                first.gate ? "gate" : ""});
  for (const Result& result : record.results) {
    const Test test = result.test.value_or(Test());
    rows.push_back(leading_cells(result));
    append(rows, {result.intervals.empty() ? "" : interval_text(result.intervals[0], result),
                  p_text(test.p, test.p_error),
                  record.omnibus ? sampled_p_text(test.p_maxt, test.resamples) : "",
                  std::string(result.gate ? result.gate->outcome_name() : "")});
    for (size_t i = 1; i < result.intervals.size(); ++i) {
      rows.push_back({"", "", "", method_text(result.intervals[i]),
                      interval_text(result.intervals[i], result), ""});
    }
  }
  return aligned(rows, 0);
}

std::string omnibus_text(const Test& test) {
  const std::string picture = null_picture(test);
  return fmt::format("Do any of the groups differ? p = {}   ({})\n{}\n", p_with_error(test),
                     basis(test, !picture.empty()), picture);
}

}  // namespace

std::string tests_text(const Record& record) {
  return (record.omnibus ? omnibus_text(*record.omnibus) : "") +
         (record.results.size() > kMostInDetail ? tests_table(record)
                                                : each_in_detail(record, test_in_detail));
}

}  // namespace restrap
