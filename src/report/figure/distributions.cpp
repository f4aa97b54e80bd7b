#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/digits.hpp"
#include "report/figure/forest.hpp"
#include "report/figure/panels.hpp"
#include "report/phrases.hpp"

namespace restrap::figure {

std::string with_intervals(const Series& series) {
  for (const Result* result : series) {
    if (result->intervals.empty()) continue;
    return ", with " + interval_heading(result->intervals[0]) + "s";
  }
  return "";
}

std::string gate_caption(const Result& result) {
  if (!result.gate) return "";
  return fmt::format(" Gate {}: {}.", result.gate->outcome_name(), gate_text(result, *result.gate));
}

void draw_distribution(Drawing& drawing, const Result& result, const Series& series,
                       std::string_view title, std::string_view axis_title) {
  Forest forest = {.axis_title = std::string(axis_title), .histogram = result.histogram};
  for (const Result* other : series) {
    forest.extent.add(other->histogram).add(other->estimate);
    for (const Interval& interval : other->intervals) forest.extent.add(interval);
  }
  for (const Interval& interval : result.intervals) {
    const bool is_auto = interval.name == "auto" && result.intervals.size() > 1;
    forest.rows.push_back(
        {fmt::format("{} {}", level_text(interval.level), is_auto ? "auto" : interval.method),
         result.estimate, interval.low, interval.high, interval_text(interval, result)});
  }
  if (forest.rows.empty()) forest.rows.push_back({"estimate", result.estimate});
  std::string caption = fmt::format("From {}.", result.design);
  if (!result.histogram.counts.empty()) caption += " The bars are the bootstrap distribution.";
  if (result.test && std::isfinite(result.test->null)) {
    forest.reference = result.test->null;
    caption += fmt::format(" Against {} (dashed), p = {}.", significant(result.test->null, 10),
                           p_text(result.test->p, result.test->p_error));
  }
  drawing.start_panel(equation(title, estimate_text(result, result.estimate)),
                      caption + gate_caption(result));
  draw_forest(drawing, forest);
}

void draw_null(Drawing& drawing, const Test& test) {
  constexpr double kHeight = 90;
  constexpr double kInset = 120;
  const Histogram& bars = test.null_distribution;
  if (bars.counts.empty() || std::isnan(test.statistic)) return;
  drawing.start_panel(fmt::format("The {} under the null", test.statistic_name),
                      fmt::format("{} p = {} ({}, {}).", test.exact ? "Exact" : "Monte Carlo",
                                  p_text(test.p, test.p_error), test.method, test.alternative));
  // A value far out is pointed to, so that it does not squeeze the bars to nothing.
  const double reach = 2 * (bars.high - bars.low);
  const double marked = std::clamp(test.statistic, bars.low - reach, bars.high + reach);
  const Axis axis(Extent().add(bars).add(marked == test.statistic ? marked : kNaN).padded(), kInset,
                  kWidth - kInset);
  const double top = drawing.take(kHeight + 30) + 24;
  const double base = drawing.take(0);
  draw_bars(drawing, bars, axis, base, kHeight);
  std::string label = "observed " + significant(test.statistic, 3);
  const double x = axis(test.statistic);
  if (axis.holds(test.statistic)) {
    drawing.line({x, top}, {x, base}, {kVermilion, 2});
  } else {
    label = test.statistic > marked ? label + " \u2192" : "\u2190 " + label;
  }
  drawing.text({x, top - 9}, fitted(label, 2 * (kInset - kMargin)), kCentred);
  axis.draw_below(drawing, test.statistic_name);
}

void draw_estimates(Drawing& drawing, const Record& /*record*/, const Series& series) {
  constexpr size_t kMostInDetail = 4;
  if (series.size() <= kMostInDetail) {
    for (const Result* result : series) {
      draw_distribution(drawing, *result, series, title_of(*result), result->formula);
      if (result->test) draw_null(drawing, *result->test);
    }
    return;
  }
  Forest forest = {.axis_title = series[0]->formula};
  for (const Result* result : series) {
    forest.rows.push_back(row_of(*result, result->group.value_or("")));
    if (result->test) forest.reference = result->test->null;
  }
  drawing.start_panel(series[0]->formula, "Each group's estimate" + with_intervals(series) + ".");
  draw_forest(drawing, forest);
}

}  // namespace restrap::figure
