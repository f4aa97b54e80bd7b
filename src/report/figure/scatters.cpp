#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "report/digits.hpp"
#include "report/figure/axis.hpp"
#include "report/figure/panels.hpp"
#include "support/text.hpp"

namespace restrap::figure {
namespace {

// Two axes, with a band above for the names of some points.
struct Plot {
  Plot(Drawing& drawing, Extent horizontal, Extent vertical, double height)
      : names_y(drawing.take(height + 44) + 18),
        y(vertical.padded(), names_y + 26 + height, names_y + 26),
        x(horizontal.padded(), kMargin + y.side_room(), kWidth - 2 * kMargin) {}

  double names_y;
  Axis y;
  Axis x;
};

// The positions of the `count` least keys, the least first.
template <class Key>
std::vector<size_t> least(size_t size, size_t count, Key key) {
  std::vector<size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  count = std::min(count, size);
  std::ranges::partial_sort(order, order.begin() + static_cast<ptrdiff_t>(count), {},
                            [&](size_t index) { return std::pair(key(index), index); });
  order.resize(count);
  return order;
}

void draw_stems(Drawing& drawing, const Result& result) {
  constexpr size_t kMostDotted = 150;
  const std::vector<Influence>& units = result.influence;
  drawing.start_panel(
      equation(title_of(result), estimate_text(result, result.estimate)),
      fmt::format("The estimate without each unit in turn ({}). The most influential are named.{}",
                  result.design, result.undefined > 0 ? " Some leave it with no value." : ""));
  if (units.empty() || !std::isfinite(result.estimate)) return;
  Extent values = Extent().add(result.estimate);
  for (const Influence& unit : units) values.add(unit.estimate_without);
  const Plot plot(drawing, {1, static_cast<double>(units.size())}, values, 180);
  const auto point = [&](size_t index) {
    return Point{plot.x(static_cast<double>(index + 1)), plot.y(units[index].estimate_without)};
  };

  // Stems that share a column of the image merge into one.
  const double level = plot.y(result.estimate);
  std::vector<Point> ends;
  std::vector<Point> tips;
  for (size_t index = 0; index < units.size(); ++index) {
    const Point tip = point(index);
    if (std::isnan(tip.y)) continue;
    if (ends.empty() || tip.x - ends.back().x >= 1) ends.insert(ends.end(), 2, {tip.x, level});
    ends.back().y = std::max(ends.back().y, tip.y);
    ends[ends.size() - 2].y = std::min(ends[ends.size() - 2].y, tip.y);
    if (units.size() <= kMostDotted) tips.push_back(tip);
  }
  const auto size = [&](size_t index) {
    const double change = std::abs(units[index].estimate_without - result.estimate);
    return std::isnan(change) ? 0 : -change;
  };
  std::vector<Callout> callouts;
  std::vector<Point> named;
  for (const size_t index : least(units.size(), result.most_influential ? 3 : 0, size)) {
    if (size(index) == 0) continue;
    named.push_back(point(index));
    callouts.push_back({named.back(), units[index].unit});
  }
  draw_callouts(drawing, callouts, plot.x, plot.names_y);
  drawing.strokes(ends, {kBlue, 1.3});
  drawing.line({plot.x.from(), level}, {plot.x.to(), level}, {kMuted, 1, true});
  drawing.markers(tips, {kBlue, 5});
  drawing.markers(named, {kVermilion, 8});
  plot.y.draw_beside(drawing, plot.x.from(), -1, "estimate without it");
  plot.x.draw_below(drawing, "unit, in the order of the input", true);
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

void draw_volcano(Drawing& drawing, const Record& /*record*/, const Series& series) {
  constexpr double kAlpha = 0.05;
  constexpr std::array<Marker, 3> kKinds = {{{kGrey, 3}, {kBlue, 4.5}, {kVermilion, 6.5}}};
  std::vector<std::pair<const Result*, const Test*>> tested;
  Extent effects = Extent().add(0);
  Extent heights = Extent().add(0).add(1);
  for (const Result* result : series) {
    if (!result->test || !(result->test->p > 0) || !std::isfinite(result->estimate)) continue;
    tested.emplace_back(result, &*result->test);
    effects.add(result->estimate).add(-result->estimate);
    heights.add(-std::log10(result->test->p));
  }
  const auto kind_of = [&](const Test& test) {
    return test.p_maxt <= kAlpha ? 2 : (test.q_bh <= kAlpha ? 1 : 0);
  };
  std::array<double, 3> counts{};
  for (const auto& each : tested) ++counts[kind_of(*each.second)];
  drawing.start_panel(
      counted(static_cast<double>(series.size()), "feature"),
      "A flat top is the least p that the arrangements allow. The strongest are named.");
  drawing.legend({{kKinds[2], fmt::format("maxT p at most 0.05 ({})", with_commas(counts[2]))},
                  {kKinds[1], fmt::format("else q at most 0.05 ({})", with_commas(counts[1]))},
                  {kKinds[0], fmt::format("neither ({})", with_commas(counts[0]))}});

  const Plot plot(drawing, effects, heights, 320);
  const auto point = [&](size_t index) {
    return Point{plot.x(tested[index].first->estimate),
                 plot.y(-std::log10(tested[index].second->p))};
  };
  std::vector<Callout> callouts;
  for (const size_t index : least(tested.size(), 6, [&](size_t each) {
         const Test& test = *tested[each].second;
         return std::pair(test.p, std::isnan(test.statistic) ? 0 : -std::abs(test.statistic));
       })) {
    callouts.push_back({point(index), tested[index].first->name});
  }
  draw_callouts(drawing, callouts, plot.x, plot.names_y);
  drawing.line({plot.x(0), plot.y.from()}, {plot.x(0), plot.y.to()}, {kFaint});
  std::array<std::vector<Point>, 3> points;
  for (size_t index = 0; index < tested.size(); ++index) {
    points[kind_of(*tested[index].second)].push_back(point(index));
  }
  for (size_t kind = 0; kind < kKinds.size(); ++kind) drawing.markers(points[kind], kKinds[kind]);
  plot.y.draw_beside(drawing, plot.x.from(), -1, "\u2212log10 p");
  plot.x.draw_below(drawing, series[0]->effect + " from the reference group");
}

}  // namespace restrap::figure
