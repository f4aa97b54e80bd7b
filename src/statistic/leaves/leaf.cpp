#include "statistic/leaves/leaf.hpp"

#include <algorithm>

#include "base/simd/reductions.hpp"
#include "design/schemes/wide_draw.hpp"

namespace restrap {
namespace {

// Each lane leaves out another cluster of the observed data.
bool recompute_side_by_side(const Leaf& leaf, const Design& design, Progress& progress,
                            std::span<double> out) {
  if (!design.clustered() || !design.counts.empty()) return false;
  constexpr WideCounts kInAll = {0x0101010101010101};
  std::vector<WideCounts> counts(out.size(), kInAll);
  WideDraw draw(design);
  for (size_t first = 0; first < out.size(); first += kWide) {
    progress.poll();
    const size_t lanes = std::min(kWide, out.size() - first);
    for (size_t lane = 0; lane < lanes; ++lane) counts[first + lane].bytes -= WideCounts::one(lane);
    draw.hold(counts, out.size() - 1);
    Wide values;
    if (!leaf.side_by_side(draw, values, {})) return false;
    std::copy_n(values.lanes.begin(), lanes, &out[first]);
    std::fill_n(&counts[first], lanes, kInAll);
  }
  return true;
}

void recompute_without_each_unit(const Leaf& leaf, const Draw& draw, Progress& progress,
                                 std::span<double> out) {
  if (leaf.recompute_together(draw, progress, out)) return;
  if (draw.is_observed && recompute_side_by_side(leaf, *draw.design, progress, out)) return;
  Draw reduced = draw;
  reduced.segments.clear();
  for (size_t unit = 0; unit < out.size(); ++unit) {
    if (draw.unit_weights()[unit] == 0) continue;
    progress.poll();
    reduced.unit_weights()[unit] -= 1;
    reduced.settle();
    out[unit] = leaf.value(reduced);
    reduced.unit_weights()[unit] += 1;
  }
}

// Scaled so that the design's variance of these is the jackknife's.
void jackknife_influence(double value, std::span<const double> weights, double drawn,
                         std::span<double> values_without) {
  const double scale = (drawn - 1) / drawn;
  for (size_t i = 0; i < weights.size(); ++i) {
    values_without[i] = weights[i] > 0 ? (value - values_without[i]) * scale : 0;
  }
}

}  // namespace

std::vector<double> without_each_unit(const Leaf& leaf, const Draw& observed, Progress& progress) {
  std::vector<double> values(observed.design->units());
  const bool has_shortcut = observed.design->clustered()
                                ? leaf.without_each_cluster(observed, values)
                                : leaf.without_each_row(observed, values);
  if (!has_shortcut) recompute_without_each_unit(leaf, observed, progress, values);
  return values;
}

void unit_influence(const Leaf& leaf, const Draw& draw, Progress& progress,
                    std::vector<double>& influence) {
  const Design& design = *draw.design;
  influence.resize(design.rows);
  if (!leaf.influence(draw, influence)) {
    if (!leaf.without_each_row(draw, influence)) {
      influence.resize(design.units());
      recompute_without_each_unit(leaf, draw, progress, influence);
      jackknife_influence(leaf.value(draw), draw.unit_weights(), total(draw.unit_weights()),
                          influence);
      return;
    }
    jackknife_influence(leaf.value(draw), draw.weights, draw.size, influence);
  }
  add_up_clusters(design, influence);
}

}  // namespace restrap
