#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "report/digits.hpp"
#include "report/figure/panels.hpp"
#include "report/figure/plot.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"

namespace restrap::figure {
namespace {

// The units' own numbers if they have rising ones, as rows do; otherwise nothing.
std::vector<double> numbers_of(const std::vector<Influence>& units) {
  std::vector<double> numbers;
  for (const Influence& each : units) {
    uint32_t number = 0;
    const char* const end = each.unit.data() + each.unit.size();
    const auto parsed = std::from_chars(each.unit.data(), end, number);
    const bool is_number = parsed.ec == std::errc() && parsed.ptr == end;
    if (!is_number || (!numbers.empty() && number <= numbers.back())) return {};
    numbers.push_back(number);
  }
  return numbers;
}

// A stroke from `level` to each tip. Those that share a column of the image merge into one.
std::vector<Point> stems_to(const std::vector<Point>& tips, double level) {
  std::vector<Point> ends;
  for (const Point tip : tips) {
    if (std::isnan(tip.y)) continue;
    if (ends.empty() || tip.x - ends.back().x >= 1) ends.insert(ends.end(), 2, {tip.x, level});
    ends.back().y = std::max(ends.back().y, tip.y);
    ends[ends.size() - 2].y = std::min(ends[ends.size() - 2].y, tip.y);
  }
  return ends;
}

void draw_stems(Drawing& drawing, const Result& result) {
  constexpr size_t kMostDotted = 150;
  const std::vector<Influence>& units = result.influence;
  drawing.start_panel(
      equation(title_of(result), estimate_text(result, result.estimate)),
      fmt::format("The estimate without each unit in turn ({}). The most influential are named.{}",
                  result.design, result.undefined > 0 ? " Some leave it with no value." : ""));
  if (units.empty() || !std::isfinite(result.estimate)) return;
  const std::vector<double> numbers = numbers_of(units);
  const auto place = [&](size_t index) {
    return numbers.empty() ? static_cast<double>(index + 1) : numbers[index];
  };
  Extent values = Extent().add(result.estimate);
  for (const Influence& unit : units) values.add(unit.estimate_without);
  const Plot plot(drawing, {place(0), place(units.size() - 1)}, values, 180);
  std::vector<Point> tips;
  for (size_t index = 0; index < units.size(); ++index)
    tips.push_back({plot.x(place(index)), plot.y(units[index].estimate_without)});

  std::vector<Callout> callouts;
  std::vector<Point> named;
  for (const Influence* unit : most_influential_units(result, result.most_influential ? 3 : 0)) {
    if (pull_of(*unit, result) == 0) continue;
    named.push_back(tips[unit - units.data()]);
    callouts.push_back({named.back(), unit->unit});
  }
  draw_callouts(drawing, callouts, plot.x, plot.names_y);
  const double level = plot.y(result.estimate);
  drawing.strokes(stems_to(tips, level), {kBlue, 1.3});
  drawing.line({plot.x.from(), level}, {plot.x.to(), level}, {kMuted, 1, true});
  if (units.size() <= kMostDotted) drawing.markers(tips, {kBlue, 5});
  drawing.markers(named, {kVermilion, 8});
  plot.y.draw_beside(drawing, plot.x.from(), -1, "estimate without it");
  plot.x.draw_below(drawing, numbers.empty() ? "unit, in the order of the input" : "unit", true);
}

}  // namespace

void draw_influence(Drawing& drawing, const Record& /*record*/, const Series& series) {
  constexpr size_t kMostPanels = 6;
  for (size_t index = 0; index < std::min(series.size(), kMostPanels); ++index) {
    draw_stems(drawing, *series[index]);
  }
  if (series.size() > kMostPanels) {
    drawing.caption(
        fmt::format("These are the first {} of {} groups.", kMostPanels, series.size()));
  }
}

}  // namespace restrap::figure
