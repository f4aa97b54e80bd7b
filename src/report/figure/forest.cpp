#include "report/figure/forest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/support/text.hpp"
#include "report/digits.hpp"

namespace restrap::figure {
namespace {

constexpr size_t kMostRows = 40;

Point placed(double along, double across, bool turn) {
  return turn ? Point{across, along} : Point{along, across};
}

void draw_row(Drawing& drawing, const Forest::Row& row, const Axis& axis, double y) {
  drawing.line({axis.from(), y}, {axis.to(), y}, {kFaint});
  std::vector<Point> cloud;
  for (size_t index = 0; index < row.cloud.size(); ++index) {
    cloud.push_back({axis(row.cloud[index]), y + 3 * static_cast<double>(index * 2 % 5) - 6});
  }
  drawing.markers(std::move(cloud), kCloudMarker);
  draw_interval(drawing, row.low, row.high, axis, y);
  for (const auto& [marker, value] : row.marks) drawing.markers({{axis(value), y}}, marker);
  drawing.markers({{axis(row.estimate), y}}, kEstimateMarker);
}

}  // namespace

Forest::Row row_of(const Result& result, std::string label, bool with_p) {
  Forest::Row row = {std::move(label), result.estimate};
  row.numbers = brief_estimate_text(result);
  if (!result.intervals.empty()) {
    row.low = result.intervals[0].low;
    row.high = result.intervals[0].high;
    row.numbers += fmt::format(" ({})", interval_text(result.intervals[0], result));
  }
  if (with_p && result.test) row.numbers += ", p = " + p_text(result.test->p, result.test->p_error);
  return row;
}

void draw_bars(Drawing& drawing, const Histogram& histogram, const Axis& axis, double base,
               double height, bool turn) {
  if (histogram.counts.empty()) return;
  const auto tallest = static_cast<double>(std::ranges::max(histogram.counts));
  const auto edge = [&](size_t bin) {
    const double share = static_cast<double>(bin) / static_cast<double>(histogram.counts.size());
    return axis(std::lerp(histogram.low, histogram.high, share));
  };
  for (size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    if (histogram.counts[bin] == 0 || edge(bin) == edge(bin + 1)) continue;
    const double size =
        std::max(0.6, height * static_cast<double>(histogram.counts[bin]) / tallest);
    // Narrow bars overlap a little, or seams would show between them.
    const double width = edge(bin + 1) - edge(bin);
    const double end = edge(bin + 1) + std::copysign(1, width) * (std::abs(width) > 5 ? -0.7 : 0.4);
    drawing.box(placed(edge(bin), base, turn), placed(end, turn ? base + size : base - size, turn),
                kPaleBlue);
  }
}

void draw_interval(Drawing& drawing, double low, double high, const Axis& axis, double level,
                   bool turn) {
  if (std::isnan(low) || std::isnan(high)) return;
  std::vector<Point> ends = {placed(axis(low), level, turn), placed(axis(high), level, turn)};
  for (const auto& [end, inwards] : {std::pair(low, 6.0), std::pair(high, -6.0)}) {
    const double sweep = axis.holds(end) ? 0 : (axis.to() > axis.from() ? inwards : -inwards);
    for (const double side : {-4, 4}) {
      ends.push_back(placed(axis(end), level, turn));
      ends.push_back(placed(axis(end) + sweep, level + side, turn));
    }
  }
  drawing.strokes(ends, {kBlue, 2});
}

void draw_forest(Drawing& drawing, const Forest& forest) {
  constexpr double kBarHeight = 110;
  constexpr double kRowHeight = 24;
  constexpr double kGap = 12;
  const auto rows = std::span(forest.rows).first(std::min(forest.rows.size(), kMostRows));
  Extent extent = forest.extent;
  extent.add(forest.reference).add(forest.histogram);
  double label_room = forest.histogram.counts.empty() ? 0 : 140;
  double number_room = label_room;
  for (const Forest::Row& row : rows) {
    extent.add(row.estimate).add(row.low).add(row.high);
    for (const double value : row.cloud) extent.add(value);
    for (const auto& mark : row.marks) extent.add(mark.second);
    label_room = std::max(label_room, std::min(width_of(row.label), 190.0));
    number_room = std::max(number_room, std::min(width_of(row.numbers), 340.0));
  }
  const Axis axis(extent.padded(), kMargin + label_room + kGap,
                  kWidth - kMargin - number_room - kGap);

  const double top = drawing.take(8) + 8;
  if (!forest.histogram.counts.empty()) {
    const double base = drawing.take(kBarHeight + 4) + kBarHeight;
    draw_bars(drawing, forest.histogram, axis, base, kBarHeight);
    drawing.line({axis.from(), base}, {axis.to(), base}, {kGrey});
  }
  for (const Forest::Row& row : rows) {
    const double y = drawing.take(kRowHeight) + kRowHeight / 2;
    drawing.text({axis.from() - kGap, y}, fitted(row.label, label_room), kRightAligned);
    drawing.text({axis.to() + kGap, y}, fitted(row.numbers, number_room));
    draw_row(drawing, row, axis, y);
  }
  if (std::isfinite(forest.reference)) {
    const double x = axis(forest.reference);
    drawing.line({x, top}, {x, drawing.take(0)}, {kMuted, 1, true});
  }
  axis.draw_below(drawing, forest.axis_title);
  if (rows.size() < forest.rows.size()) {
    drawing.caption(fmt::format("These are the first {} of {}.", rows.size(),
                                with_commas(static_cast<double>(forest.rows.size()))));
  }
}

}  // namespace restrap::figure
