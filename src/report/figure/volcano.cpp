#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/support/text.hpp"
#include "report/figure/panels.hpp"
#include "report/figure/plot.hpp"
#include "report/ranking.hpp"

namespace restrap::figure {
namespace {

constexpr std::array<Marker, 3> kKinds = {{{kGrey, 3}, {kBlue, 4.5}, {kVermilion, 6.5}}};

size_t kind_of(const Result& feature) {
  if (!feature.test) return 0;
  return feature.test->p_maxt <= 0.05 ? 2 : (feature.test->q_bh <= 0.05 ? 1 : 0);
}

// -log10 p, or NaN for a feature that has no place in the figure.
double height_of(const Result& feature) {
  if (!feature.test || !(feature.test->p > 0) || !std::isfinite(feature.estimate)) return kNaN;
  return -std::log10(feature.test->p);
}

}  // namespace

void draw_volcano(Drawing& drawing, const Record& record, const Series& series) {
  std::array<Series, kKinds.size()> by_kind;
  Extent effects = Extent().add(0);
  Extent heights = Extent().add(0).add(1);
  for (const Result* feature : series) {
    if (std::isnan(height_of(*feature))) continue;
    by_kind[kind_of(*feature)].push_back(feature);
    effects.add(feature->estimate).add(-feature->estimate);
    heights.add(height_of(*feature));
  }
  drawing.start_panel(
      counted(static_cast<double>(series.size()), "feature"),
      "A flat top is the least p that the arrangements allow. The strongest are named.");
  const auto entry = [&](size_t kind, std::string_view meaning) {
    const auto count = static_cast<double>(by_kind[kind].size());
    return std::pair(kKinds[kind], fmt::format("{} ({})", meaning, with_commas(count)));
  };
  drawing.legend(
      {entry(2, "maxT p at most 0.05"), entry(1, "else q at most 0.05"), entry(0, "neither")});

  const Plot plot(drawing, effects, heights, 320);
  const auto point = [&](const Result* feature) {
    return Point{plot.x(feature->estimate), plot.y(height_of(*feature))};
  };
  std::vector<Callout> callouts;
  for (const Result* feature : strongest_features(record, 6)) {
    if (!std::isnan(height_of(*feature))) callouts.push_back({point(feature), feature->name});
  }
  draw_callouts(drawing, callouts, plot.x, plot.names_y);
  drawing.line({plot.x(0), plot.y.from()}, {plot.x(0), plot.y.to()}, {kFaint});
  for (size_t kind = 0; kind < kKinds.size(); ++kind) {
    std::vector<Point> points;
    for (const Result* feature : by_kind[kind]) points.push_back(point(feature));
    drawing.markers(std::move(points), kKinds[kind]);
  }
  plot.y.draw_beside(drawing, plot.x.from(), -1, "\u2212log10 p");
  const std::string& effect = series[0]->effect;
  plot.x.draw_below(drawing, effect == "range" ? "range of the groups' means"
                                               : effect + " from the reference group");
}

}  // namespace restrap::figure
