#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "report/digits.hpp"
#include "report/figure/forest.hpp"
#include "report/figure/panels.hpp"
#include "report/phrases.hpp"
#include "statistic/aggregate.hpp"

namespace restrap::figure {
namespace {

using Groups = std::vector<const GroupSummary*>;

constexpr double kPlotHeight = 240;
constexpr size_t kMostGroups = 10;
constexpr std::string_view kMinus = "\u2212";

std::string comparison_title(const Result& result) {
  return result.formula + ": " + effect_name(result, kMinus);
}

std::string effect_title(const Result& result) {
  return fmt::format("{} {} {}", result.effect == "percent" ? "% change" : result.effect,
                     result.effect == "ratio" ? "of" : "in", result.formula);
}

bool is_location(std::string_view name) {
  const auto found = std::ranges::find(catalogue(), name, &Aggregate::name);
  if (found == catalogue().end())
    return name.find_first_not_of("0123456789.", 1) == std::string::npos && name.starts_with('p');
  return found->columns.size() == 1 && (found->traits.is_location() || found->takes_logs);
}

// "ms" for median(ms), whose value can be drawn among the points. Nothing for sd(ms).
std::string located_column(const std::string& formula) {
  const size_t open = formula.find('(');
  if (open == std::string::npos || formula.find(')') + 1 != formula.size()) return "";
  if (!is_location(formula.substr(0, open))) return "";
  std::string column = formula.substr(open + 1, formula.find_first_of(",)", open) - open - 1);
  std::erase(column, '`');
  return column;
}

// Points that would touch stand side by side, closer where there are many.
std::vector<Point> swarm(std::span<const double> values, const Axis& axis, double centre,
                         double width, double size) {
  std::vector<Point> points;
  for (size_t first = 0, end = 0; first < values.size(); first = end) {
    for (++end; end < values.size() && axis(values[first]) - axis(values[end]) < size;) ++end;
    const auto count = static_cast<double>(end - first);
    const double step = std::min(size + 1, width / count);
    for (size_t index = 0; first + index < end; ++index) {
      const double out = std::ceil(static_cast<double>(index) / 2) * (index % 2 == 0 ? -1 : 1);
      const double shift = (end - first) % 2 == 0 ? 0.5 : 0;
      points.push_back({centre + step * (out - shift), axis(values[first + index])});
    }
  }
  return points;
}

// Returns the right-hand end of each group's bar.
std::vector<double> draw_groups(Drawing& drawing, const Groups& groups, const Axis& axis,
                                const std::string& column, double right) {
  const double left = kMargin + axis.side_room();
  const double slot = (right - left) / static_cast<double>(groups.size());
  const double half = std::min(0.4 * slot, 45.0);
  axis.draw_beside(drawing, left, -1, column.empty() ? "value" : column);
  std::vector<double> ends;
  for (const GroupSummary* group : groups) {
    const double x = left + slot * (static_cast<double>(ends.size()) + 0.5);
    const double size = group->points.size() > 40 ? 4 : 7;
    drawing.markers(swarm(group->points, axis, x, 0.8 * slot, size), {kBlue, size});
    if (!column.empty() && std::isfinite(group->estimate)) {
      drawing.line({x - half, axis(group->estimate)}, {x + half, axis(group->estimate)}, {kInk, 2});
    }
    drawing.text({x, axis.from() + 16}, fitted(group->label, slot - 6), kCentred);
    drawing.text({x, axis.from() + 32},
                 fitted("n = " + with_commas(static_cast<double>(group->n)), slot - 6),
                 {Font::Anchor::middle, kMuted});
    ends.push_back(x + half);
  }
  return ends;
}

Extent extent_of(const Groups& groups) {
  Extent extent;
  for (const GroupSummary* group : groups) {
    for (const double value : group->points) extent.add(value);
  }
  return extent;
}

std::string points_caption(const Groups& groups, const Result& result) {
  const auto is_thinned = [](const GroupSummary* group) { return group->n > group->points.size(); };
  return std::string(std::ranges::any_of(groups, is_thinned)
                         ? "Dots: up to 200 values of each group, evenly spaced by rank."
                         : "Dots: the data.") +
         (located_column(result.formula).empty() ? "" : " Black bars: the estimates.");
}

std::string effect_caption(const Result& result) {
  std::string caption = " Right: the effect";
  if (!result.intervals.empty()) {
    const Interval& interval = result.intervals[0];
    caption += fmt::format(", its {} ({})", interval_heading(interval), interval.method);
  }
  if (!result.histogram.counts.empty()) caption += " and its bootstrap distribution";
  return caption + "." + gate_caption(result) + (result.gate ? " The solid line marks it." : "");
}

// The estimation plot of Gardner and Altman (1986). A difference shares the scale of the points,
// with its zero at the reference group.
void draw_two_groups(Drawing& drawing, const Result& result, const Groups& groups) {
  constexpr double kEffectRoom = 150;
  const Forest::Row effect = row_of(result, "");
  const std::string column = located_column(result.formula);
  drawing.start_panel(equation(comparison_title(result), effect.numbers),
                      points_caption(groups, result) + effect_caption(result));
  Extent effects = Extent().add(no_effect(result)).add(result.estimate).add(result.histogram);
  const Gate gate = result.gate.value_or(Gate());
  effects.add(effect.low).add(effect.high).add(gate.below).add(gate.above);
  Extent values = extent_of(groups);
  const double origin = groups[0]->estimate;
  const bool shares_scale = result.effect == "difference" && !column.empty() &&
                            std::abs(origin) < 1e300 &&
                            effects.high - effects.low > (values.high - values.low) / 8;
  if (shares_scale) values.add(origin + effects.low).add(origin + effects.high);
  values = values.padded();
  effects = shares_scale ? Extent{values.low - origin, values.high - origin} : effects.padded();

  const double top = drawing.take(kPlotHeight + 58) + 14;
  const Axis value_axis(values, top + kPlotHeight, top);
  const Axis effect_axis(effects, top + kPlotHeight, top);
  const double right = kWidth - kMargin - effect_axis.side_room();
  const double x = right - kEffectRoom + 45;
  const auto bar_ends = draw_groups(drawing, groups, value_axis, column, right - kEffectRoom);
  effect_axis.draw_beside(drawing, right, 1, effect_title(result));
  draw_bars(drawing, result.histogram, effect_axis, x, 80, true);
  const auto draw_level = [&](double value, double from) {
    if (!std::isfinite(value)) return;
    drawing.line({from, effect_axis(value)}, {right, effect_axis(value)}, {kMuted, 1, true});
  };
  draw_level(no_effect(result), shares_scale ? bar_ends[0] : right - kEffectRoom + 15);
  if (shares_scale) draw_level(result.estimate, bar_ends[1]);
  for (const double limit : {gate.below, gate.above}) {
    if (!std::isfinite(limit)) continue;
    drawing.line({x - 30, effect_axis(limit)}, {right, effect_axis(limit)}, {kVermilion, 1.5});
  }
  draw_interval(drawing, effect.low, effect.high, effect_axis, x, true);
  drawing.markers({{x, effect_axis(result.estimate)}}, kEstimateMarker);
  drawing.text({right - kEffectRoom / 2, top + kPlotHeight + 16},
               fitted(effect_name(result, kMinus), kEffectRoom - 10), kCentred);
}

void draw_many_groups(Drawing& drawing, const Result& first, Groups groups) {
  const bool is_cut = groups.size() > kMostGroups;
  groups.resize(std::min(groups.size(), kMostGroups));
  drawing.start_panel(
      first.formula + " by group",
      points_caption(groups, first) +
          (is_cut ? fmt::format(" These are the first {} groups.", kMostGroups) : ""));
  const double top = drawing.take(kPlotHeight + 58) + 14;
  draw_groups(drawing, groups, Axis(extent_of(groups).padded(), top + kPlotHeight, top),
              located_column(first.formula), kWidth - kMargin);
}

void draw_effects(Drawing& drawing, const Series& series) {
  const Result& first = *series[0];
  Forest forest = {.axis_title = effect_title(first), .reference = no_effect(first)};
  bool is_adjusted = false;
  for (const Result* result : series) {
    Forest::Row& row = forest.rows.emplace_back(row_of(*result, result->groups[1].label, false));
    if (!result->test) continue;
    const Test& test = *result->test;
    const bool has_adjusted = !std::isnan(test.p_maxt);
    row.numbers += ", p = " + sampled_p_text(has_adjusted ? test.p_maxt : test.p, test.resamples);
    is_adjusted = is_adjusted || has_adjusted;
  }
  drawing.start_panel("Against " + first.groups[0].label,
                      "Each group's effect" + with_intervals(series) + "." +
                          (is_adjusted ? " The p-values are adjusted for their number." : ""));
  draw_forest(drawing, forest);
}

}  // namespace

void draw_comparison(Drawing& drawing, const Record& record, const Series& series) {
  const Result& first = *series[0];
  if (std::ranges::any_of(series, [](const Result* each) { return each->groups.size() != 2; })) {
    return draw_estimates(drawing, record, series);
  }
  Groups groups = {first.groups.data()};
  for (const Result* result : series) groups.push_back(&result->groups[1]);
  const bool has_points = !groups[0]->points.empty();
  if (series.size() > 1) {
    if (has_points) draw_many_groups(drawing, first, groups);
    draw_effects(drawing, series);
    // The test of all groups at once is of the first statistic.
    if (record.omnibus && &first == record.results.data()) draw_null(drawing, *record.omnibus);
    return;
  }
  if (has_points) draw_two_groups(drawing, first, groups);
  if (!has_points || first.intervals.size() > 1) {
    draw_distribution(drawing, first, series, comparison_title(first), effect_title(first));
  }
  if (first.test) draw_null(drawing, *first.test);
}

}  // namespace restrap::figure
