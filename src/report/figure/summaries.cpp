#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/digits.hpp"
#include "report/figure/forest.hpp"
#include "report/figure/panels.hpp"

namespace restrap::figure {
namespace {

Forest::Row rate_row(std::string label, double rate, double error) {
  return {std::move(label), 100 * rate, 100 * std::max(0.0, rate - 2 * error),
          100 * std::min(1.0, rate + 2 * error), fmt::format("{:.1f}%", 100 * rate)};
}

void draw_rates(Drawing& drawing, const Result& result) {
  const std::string subject =
      result.effect.empty() ? result.formula : result.effect + " in " + result.formula;
  const std::string caption = result.design + ". Bars: two Monte Carlo standard errors.";
  Forest forest = {.axis_title = "% of intervals that hold the true value"};
  for (const Coverage& each : result.coverage) {
    forest.rows.push_back(rate_row(each.method, each.coverage, each.coverage_error));
    forest.rows.back().numbers += ", width " + width_text(each);
    forest.reference = 100 * each.level;
  }
  if (!forest.rows.empty()) {
    drawing.start_panel("Coverage of " + subject,
                        caption + " Dashed: the stated level. Widths are medians.");
    draw_forest(drawing, forest);
  }
  if (result.rejections.empty()) return;
  Forest tests;
  tests.axis_title = "% of data sets in which it rejects";
  tests.extent.add(0);
  for (const Rate& each : result.rejections) {
    tests.rows.push_back(rate_row(each.name, each.rate, each.error));
  }
  drawing.start_panel("Tests of " + subject, caption);
  draw_forest(drawing, tests);
}

}  // namespace

void draw_coefficients(Drawing& drawing, const Record& /*record*/, const Series& series) {
  constexpr double kWidestRatio = 20;
  Series shown = series;
  std::erase_if(shown, [&](const Result* result) {
    return series.size() > 1 && result->name == "(intercept)";
  });
  Extent errors;
  for (const Result* result : shown) errors.add(result->se);
  // On one scale, the intervals of coefficients in small units would be hidden by their dots.
  const bool is_scaled = errors.low > 0 && errors.high > kWidestRatio * errors.low;
  Forest forest = {.axis_title = is_scaled ? "coefficient / its standard error" : "coefficient",
                   .reference = 0};
  for (const Result* result : shown) {
    Forest::Row& row = forest.rows.emplace_back(row_of(*result, result->name));
    for (double* value : {&row.estimate, &row.low, &row.high}) *value /= is_scaled ? result->se : 1;
  }
  drawing.start_panel("Coefficients" + with_intervals(shown),
                      series[0]->design + "." +
                          (shown.size() < series.size() ? " The intercept is not drawn." : "") +
                          (is_scaled ? " The numbers are in each coefficient's own units." : ""));
  draw_forest(drawing, forest);
}

void draw_scores(Drawing& drawing, const Record& /*record*/, const Series& series) {
  constexpr Marker kTraining = {kMuted, 7, Marker::Shape::square};
  constexpr Marker kBaseline = {kVermilion, 7, Marker::Shape::cross};
  const std::string& metric = series[0]->name;
  Forest scores = {.axis_title = metric};
  Forest differences = {.axis_title = "difference in " + metric, .reference = 0};
  size_t left_out = 0;
  for (const Result* result : series) {
    if (!result->validation) continue;
    const Validation& validation = *result->validation;
    Forest& forest = result->effect.empty() ? scores : differences;
    Forest::Row& row =
        forest.rows.emplace_back(row_of(*result, result->group.value_or(validation.model)));
    // The scores of single rows would spread far wider than anything else.
    if (validation.fold_count < result->n) row.cloud = validation.folds;
    if (&forest == &differences) continue;
    // A small fold's r2 has no floor, and one far below would squeeze the rest into a point.
    const double floor = metric == "r2" ? std::min(-1.0, result->estimate) : -kInfinity;
    left_out += std::erase_if(row.cloud, [&](double score) { return score < floor; });
    row.marks = {{kTraining, validation.training}, {kBaseline, validation.baseline}};
  }
  drawing.start_panel("Held-out " + metric, series[0]->design + with_intervals({series[0]}) + ".");
  drawing.legend({{kEstimateMarker, "held out"},
                  {kCloudMarker, "each fold"},
                  {kTraining, "on the training rows"},
                  {kBaseline, "with no features"}});
  draw_forest(drawing, scores);
  if (left_out > 0)
    drawing.caption(fmt::format("Folds that score far lower, and are not drawn: {}.", left_out));
  if (differences.rows.empty()) return;
  drawing.start_panel("Differences in " + metric,
                      "The mean over the same folds" + with_intervals({series.back()}) + ".");
  draw_forest(drawing, differences);
}

void draw_coverage(Drawing& drawing, const Record& /*record*/, const Series& series) {
  for (const Result* result : series) draw_rates(drawing, *result);
}

}  // namespace restrap::figure
