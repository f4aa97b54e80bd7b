#include <fmt/core.h>

#include <cmath>

#include "report/digits.hpp"
#include "report/sections.hpp"
#include "scheme/labelling.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

constexpr size_t kMostInDetail = 4;

std::string heading(const Result& result) {
  const std::string formula = printable(result.formula);
  const std::string estimate = estimate_text(result, result.estimate);
  if (result.groups.empty()) {
    return fmt::format("{}{} = {}   ({})\n", result.group ? printable(*result.group) + ": " : "",
                       formula, estimate, result.design);
  }
  const std::string reference = printable(result.groups[0].label);
  const std::string other = printable(result.groups[1].label);
  const std::string sign = result.estimate > 0 && result.effect != "ratio" ? "+" : "";
  const std::string what =
      result.effect == "difference" ? fmt::format("{} - {}", other, reference)
      : result.effect == "ratio"
          ? fmt::format("{} / {}", other, reference)
          : fmt::format("{} of {} against {}",
                        result.effect == "percent" ? "change" : result.effect, other, reference);
  return fmt::format("{}: {} = {}{}{}   ({})\n", formula, what, sign, estimate,
                     result.effect == "percent" ? "%" : "", result.design);
}

std::string basis(const Test& test) {
  if (test.method == "inversion") return "from the " + test.statistic_name;
  if (test.method == "holm") return "the smallest p, by Holm's method";
  const std::string source =
      test.exact ? fmt::format("exact, of {} arrangements",
                               count_text({test.arrangements, test.log10_arrangements}))
                 : fmt::format("± {}, from {} {}", significant(test.p_error, 1),
                               with_commas(static_cast<double>(test.resamples)),
                               test.method == "bootstrap" ? "resamples" : "random arrangements");
  return fmt::format("{}; {} = {}", source, test.statistic_name, significant(test.statistic, 3));
}

std::string one_sided(const Test& test, double p) {
  return p_text(
      p, test.resamples > 0 ? std::sqrt(p * (1 - p) / static_cast<double>(test.resamples)) : 0);
}

std::string gate_text(const Gate& gate) {
  std::string limits;
  if (!std::isnan(gate.below)) limits = "below " + significant(gate.below, 4);
  if (!std::isnan(gate.above))
    limits += (limits.empty() ? "above " : " or above ") + significant(gate.above, 4);
  return "trips if the whole interval is " + limits;
}

TextRows test_rows(const Result& result, const Test& test) {
  const bool is_two_sided = test.alternative == "two-sided";
  const bool names_null = result.groups.empty() || test.null != (result.effect == "ratio" ? 1 : 0);
  TextRows rows = {
      {names_null ? "p against " + significant(test.null, 10) : "p-value",
       p_text(test.p, test.p_error), basis(test)},
      {"", is_two_sided ? "two-sided, " + test.two_sided : "one-sided, " + test.alternative,
       fmt::format("tails: less {}, greater {}", one_sided(test, test.p_less),
                   one_sided(test, test.p_greater))}};
  if (!std::isnan(test.p_maxt))
    rows.push_back({"adjusted p", one_sided(test, test.p_maxt), "for comparing several groups"});
  if (const auto& classical = result.classical) {
    const Interval interval{
        .name = "", .method = "", .low = classical->low, .high = classical->high};
    rows.push_back({classical->name, "p = " + p_text(classical->p),
                    (result.groups.empty() ? "interval " : "difference of means ") +
                        interval_text(interval, result)});
  }
  if (result.gate)
    rows.push_back({"gate", std::string(result.gate->outcome_name()), gate_text(*result.gate)});
  return rows;
}

std::string null_picture(const Test& test) {
  if (test.null_distribution.counts.empty()) return "";
  return fmt::format("\n  The {} under the null, with the observed value marked:\n",
                     test.statistic_name) +
         histogram_text(test.null_distribution, test.statistic, kNoValue, kNoValue);
}

std::string in_detail(const Result& result, const Record& record) {
  if (!result.test) return heading(result);
  TextRows rows;
  for (const GroupSummary& group : result.groups) {
    const bool has_same_units = result.effect == "difference" && result.se > 0;
    rows.push_back(
        {printable(group.label),
         has_same_units ? estimate_text(result, group.estimate) : significant(group.estimate, 4),
         "n = " + with_commas(static_cast<double>(group.n))});
  }
  for (auto& row : interval_rows(result)) rows.push_back(std::move(row));
  if (!std::isnan(result.se)) rows.push_back(spread_rows(result, record.resamples)[0]);
  for (auto& row : test_rows(result, *result.test)) rows.push_back(std::move(row));
  return heading(result) + "\n" + aligned(rows, 2) +
         (record.omnibus ? "" : null_picture(*result.test));
}

std::string as_table(const Record& record) {
  const Result& first = record.results[0];
  TextRows rows = {
      {"statistic", first.group ? "group" : "", "n",
       first.groups.empty() ? "estimate"
                            : first.effect + " from " + printable(first.groups[0].label),
       first.intervals.empty() ? "" : level_text(first.intervals[0].level) + " interval", "p",
       record.omnibus ? "adjusted p" : "", first.gate ? "gate" : ""}};
  for (const Result& result : record.results) {
    const Test test = result.test.value_or(Test());
    rows.push_back(
        {printable(result.formula), printable(result.group.value_or("")),
         with_commas(static_cast<double>(result.n)), estimate_text(result, result.estimate),
         result.intervals.empty() ? "" : interval_text(result.intervals[0], result),
         p_text(test.p, test.p_error), record.omnibus ? one_sided(test, test.p_maxt) : "",
         std::string(result.gate ? result.gate->outcome_name() : "")});
    for (size_t i = 1; i < result.intervals.size(); ++i) {
      rows.push_back({"", "", "", method_text(result.intervals[i]),
                      interval_text(result.intervals[i], result), "", "", ""});
    }
  }
  return aligned(rows, 0);
}

}  // namespace

std::string tests_text(const Record& record) {
  std::string text;
  if (const auto& all = record.omnibus) {
    text = fmt::format("Do any of the groups differ? p = {}   ({})\n", p_text(all->p, all->p_error),
                       basis(*all)) +
           null_picture(*all);
  }
  if (record.results.size() > kMostInDetail)
    return text + (text.empty() ? "" : "\n") + as_table(record);
  for (const Result& result : record.results)
    text += (text.empty() ? "" : "\n") + in_detail(result, record);
  return text;
}

}  // namespace restrap
