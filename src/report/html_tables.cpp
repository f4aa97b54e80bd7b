#include "report/html_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "report/digits.hpp"
#include "report/markup.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"
#include "report/text/text_layout.hpp"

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

  // A lone row runs down the page, where it needs no scrolling.
  std::string html(std::string_view caption) const {
    if (rows_.empty()) return "";
    const auto heading = [&](size_t column) {
      return "<th>" + escaped(headings_[column]) + "</th>";
    };
    const auto cell = [&](size_t row, size_t column) {
      return "<td>" + (column < rows_[row].size() ? escaped(rows_[row][column]) : "") + "</td>";
    };
    std::vector<std::string> lines(rows_.size() == 1 ? headings_.size() : rows_.size() + 1);
    for (size_t column = 0; column < headings_.size(); ++column) {
      lines[rows_.size() == 1 ? column : 0] += heading(column);
      for (size_t row = 0; row < rows_.size(); ++row)
        lines[rows_.size() == 1 ? column : row + 1] += cell(row, column);
    }
    std::string text = fmt::format("<h2>{}</h2>\n<div class=\"table\"><table>\n", caption);
    for (const std::string& line : lines) text += "<tr>" + line + "</tr>\n";
    return text + "</table></div>\n";
  }

 private:
  std::vector<std::string> headings_;
  TextRows rows_;
};

void set_interval(HtmlTable& table, const Interval& interval, const Result& result) {
  table.set(interval_heading(interval), interval_text(interval, result));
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
  const bool is_plain = result.effect.empty() || result.effect == "percent";
  table.set(is_truth ? "true value" : (is_plain ? "estimate" : result.effect),
            brief_estimate_text(result));
  if (!std::isnan(result.se)) table.set("se", se_text(result, record.resamples));
  if (record.command == "jackknife") table.set("bias", bias_text(result, record.resamples));
  if (!result.intervals.empty()) set_interval(table, result.intervals[0], result);
  if (result.test) set_test(table, *result.test);
  if (result.classical) table.set(result.classical->name + " p", p_text(result.classical->p));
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
  if (record.command == "features") return strongest_features(record, kMostTableRows);
  std::vector<const Result*> shown;
  for (size_t index = 0; index < std::min(record.results.size(), kMostTableRows); ++index)
    shown.push_back(&record.results[index]);
  return shown;
}

void add_group(HtmlTable& table, const Result& result, size_t index) {
  const GroupSummary& group = result.groups[index];
  table.start_row();
  table.set("formula", result.formula);
  table.set("group", group.label + (index == 0 ? " (reference)" : ""));
  table.set("n", with_commas(static_cast<double>(group.n)));
  table.set("estimate", group.estimate, 5);
}

void add_simulated(HtmlTable& coverage, HtmlTable& rates, const Result& result) {
  for (const Coverage& each : result.coverage) {
    coverage.start_row();
    coverage.set("formula", result.formula);
    coverage.set("interval", each.method);
    coverage.set("covers", share_text(each.coverage, each.coverage_error));
    coverage.set("truth below", share_text(each.miss_low, each.miss_low_error));
    coverage.set("truth above", share_text(each.miss_high, each.miss_high_error));
    coverage.set("median width", width_text(each));
  }
  for (const Rate& each : events_of(result)) {
    rates.start_row();
    rates.set("formula", result.formula);
    rates.set("event", each.name);
    rates.set("data sets", share_text(each.rate, each.error));
  }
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
    for (size_t index = first; index < result->groups.size(); ++index)
      add_group(groups, *result, index);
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
