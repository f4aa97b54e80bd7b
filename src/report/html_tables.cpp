#include "report/html_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/digits.hpp"
#include "report/markup.hpp"
#include "report/sections.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

constexpr size_t kMostTableRows = 200;

// A table whose rows name their cells. It has the columns that some row fills.
class HtmlTable {
 public:
  void start_row() { rows_.emplace_back(); }

  void set(std::string_view heading, std::string text) {
    if (text.empty()) return;
    const size_t column = std::ranges::find(headings_, heading) - headings_.begin();
    if (column == headings_.size()) headings_.emplace_back(heading);
    rows_.back().resize(headings_.size());
    rows_.back()[column] = std::move(text);
  }
  void set(std::string_view heading, double value, int digits) {
    if (!std::isnan(value)) set(heading, significant(value, digits));
  }
  void set_share(std::string_view heading, double share, double error) {
    set(heading, fmt::format("{:.1f}% \u00B1 {:.1f}", 100 * share, 100 * error));
  }

  std::string html(std::string_view caption) const {
    if (rows_.empty()) return "";
    std::string text = fmt::format("<h2>{}</h2>\n<div class=\"table\"><table>\n<tr>", caption);
    for (const std::string& heading : headings_) text += "<th>" + escaped(heading) + "</th>";
    for (const auto& row : rows_) {
      text += "</tr>\n<tr>";
      for (size_t column = 0; column < headings_.size(); ++column) {
        text += "<td>" + (column < row.size() ? escaped(row[column]) : "") + "</td>";
      }
    }
    return text + "</tr>\n</table></div>\n";
  }

 private:
  std::vector<std::string> headings_;
  TextRows rows_;
};

void set_interval(HtmlTable& table, const Interval& interval, const Result& result) {
  table.set(level_text(interval.level) + " interval", interval_text(interval, result));
  table.set("method", method_text(interval));
}

void set_test(HtmlTable& table, const Test& test) {
  table.set(test.statistic_name, test.statistic, 3);
  table.set("p", p_text(test.p, test.p_error) + (test.exact ? " (exact)" : ""));
  table.set("adjusted p", test.p_maxt, 2);
  table.set("q", test.q_bh, 2);
}

void add_result(HtmlTable& table, const Result& result, const Record& record) {
  const bool is_named = record.command == "regress" || record.command == "features";
  table.start_row();
  table.set(is_named ? "name" : "formula", is_named ? result.name : result.formula);
  table.set(result.validation ? "model" : "group", result.group.value_or(""));
  if (result.validation) table.set("metric", result.name);
  table.set("n", with_commas(static_cast<double>(result.n)));
  const bool is_truth = record.command == "simulate";
  table.set(
      is_truth ? "true value" : (result.effect.empty() ? "estimate" : result.effect),
      result.se > 0 ? estimate_text(result, result.estimate) : significant(result.estimate, 4));
  table.set("se", result.se, 3);
  if (record.command == "jackknife") table.set("bias", result.bias, 3);
  if (!result.intervals.empty()) set_interval(table, result.intervals[0], result);
  if (result.test) set_test(table, *result.test);
  if (result.classical) table.set("classical p", p_text(result.classical->p));
  if (result.gate) table.set("gate", std::string(result.gate->outcome_name()));
  if (result.validation) {
    table.set("training", result.validation->training, 4);
    table.set("no features", result.validation->baseline, 4);
  }
  table.set("most influential", result.most_influential.value_or(""));
  for (size_t index = 1; index < result.intervals.size(); ++index) {
    table.start_row();
    set_interval(table, result.intervals[index], result);
  }
}

std::vector<const Result*> results_shown(const Record& record) {
  std::vector<const Result*> shown;
  for (const Result& result : record.results) shown.push_back(&result);
  if (record.command == "features") {
    std::ranges::stable_sort(shown, {}, [](const Result* result) {
      const bool is_tested = result->test && !std::isnan(result->test->p + result->test->statistic);
      return is_tested ? std::pair(result->test->p, -std::abs(result->test->statistic))
                       : std::pair(2.0, 0.0);
    });
  }
  shown.resize(std::min(shown.size(), kMostTableRows));
  return shown;
}

void add_simulated(HtmlTable& coverage, HtmlTable& rates, const Result& result) {
  for (const Coverage& each : result.coverage) {
    coverage.start_row();
    coverage.set("formula", result.formula);
    coverage.set("interval", each.method);
    coverage.set_share("covers", each.coverage, each.coverage_error);
    coverage.set_share("truth below", each.miss_low, each.miss_low_error);
    coverage.set_share("truth above", each.miss_high, each.miss_high_error);
    coverage.set("median width", each.median_width, 3);
  }
  const auto add = [&](const std::string& event, const Rate& rate) {
    rates.start_row();
    rates.set("formula", result.formula);
    rates.set("event", event);
    rates.set_share("data sets", rate.rate, rate.error);
  };
  for (const Rate& each : result.rejections) add(each.name + " rejects", each);
  for (const Rate& each : result.warned) add("warned of " + each.name, each);
}

}  // namespace

std::string html_tables(const Record& record) {
  HtmlTable results;
  HtmlTable omnibus;
  HtmlTable groups;
  HtmlTable coverage;
  HtmlTable rates;
  const auto shown = results_shown(record);
  const Result* previous = nullptr;
  for (const Result* result : shown) {
    add_result(results, *result, record);
    add_simulated(coverage, rates, *result);
    // Every comparison of one statistic has the same reference.
    const size_t first = previous != nullptr && previous->name == result->name ? 1 : 0;
    for (size_t index = first; record.command == "compare" && index < result->groups.size();
         ++index) {
      const GroupSummary& group = result->groups[index];
      groups.start_row();
      groups.set("formula", result->formula);
      groups.set("group", group.label + (index == 0 ? " (reference)" : ""));
      groups.set("n", with_commas(static_cast<double>(group.n)));
      groups.set("estimate", group.estimate, 5);
    }
    previous = result;
  }
  if (record.omnibus) {
    omnibus.start_row();
    set_test(omnibus, *record.omnibus);
  }
  std::string text = results.html("Results");
  if (shown.size() < record.results.size()) {
    text += fmt::format("<p>These are the {} {} of {}. <code>--format csv</code> lists all.</p>\n",
                        record.command == "features" ? "strongest" : "first", shown.size(),
                        with_commas(static_cast<double>(record.results.size())));
  }
  return text + omnibus.html("Do any of the groups differ?") + groups.html("Groups") +
         coverage.html("Coverage") + rates.html("Rates");
}

}  // namespace restrap
