#include "design/design.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"

namespace restrap {

unsigned Design::parts() const {
  const auto part = [](bool is_there, unsigned which) { return is_there ? which : 0U; };
  return part(strata.size() > 1, kStrata) | part(clustered(), kClusters) |
         part(!counts.empty(), kCounts) | part(scheme.blocks.has_value(), kBlocks) |
         part(scheme.subsample > 0, kSubsamples) | part(!scheme.weights.empty(), kRealWeights);
}

double Design::degrees_of_freedom() const {
  const double pieces = independent_units() / (scheme.blocks ? scheme.blocks->length : 1);
  return std::max(1.0, pieces - static_cast<double>(strata.size()));
}

size_t Design::subsample_of(size_t stratum) const {
  const size_t size = strata[stratum].size();
  return std::min(size, std::max<size_t>(2, (scheme.subsample * size + units() / 2) / units()));
}

size_t Design::subsample_size() const {
  size_t picked = 0;
  for (size_t stratum = 0; scheme.subsample > 0 && stratum < strata.size(); ++stratum) {
    picked += subsample_of(stratum);
  }
  return picked;
}

Design Design::blocks_as_clusters() const {
  Design cut(rows);
  cut.counts = counts;
  cut.strata.clear();
  for (const Range stratum : strata) {
    const size_t first = cut.clusters.size();
    const size_t pieces = std::clamp<size_t>(
        std::llround(static_cast<double>(stratum.size()) / scheme.blocks->length), 2,
        stratum.size());
    const auto edge = [&](size_t piece) { return stratum.begin + piece * stratum.size() / pieces; };
    for (size_t piece = 0; piece < pieces; ++piece) {
      cut.clusters.push_back({rows_of(edge(piece)).begin, rows_of(edge(piece + 1) - 1).end});
    }
    cut.strata.push_back({first, cut.clusters.size()});
  }
  return cut;
}

Design Design::of_rows(Range some) const {
  Design alone(some.size());
  if (!counts.empty()) alone.counts = Values(some.of(std::span<const double>(counts)));
  return alone;
}

Draw::Draw(const Design& of)
    : design(&of),
      weights(of.counts.empty() ? std::vector(of.rows, 1.0)
                                : std::vector(of.counts.begin(), of.counts.end())),
      cluster_weights(of.clusters.size(), 1),
      size(of.size()) {}

void Draw::settle() {
  for (size_t unit = 0; unit < cluster_weights.size(); ++unit) {
    const Range rows = design->clusters[unit];
    for (size_t row = rows.begin; row < rows.end; ++row) {
      weights[row] = cluster_weights[unit] * design->count(row);
    }
  }
  size = whole_if_near(total(weights));
  is_observed = false;
}

std::vector<Row> Draw::units_in_order() const {
  std::vector<Row> units;
  for_each_run(*design, segments, [&](Range run) {
    for (size_t unit = run.begin; unit < run.end; ++unit) units.push_back(unit);
  });
  if (!segments.empty()) return units;

  if (!design->counts.empty()) check_expansion(size);
  // A few copies are written whatever the count, as a loop over it could not be predicted.
  constexpr size_t kAlways = 4;
  const auto drawn = unit_weights();
  units.resize(static_cast<size_t>(total(drawn)) + kAlways);
  size_t filled = 0;
  for (size_t unit = 0; unit < drawn.size(); ++unit) {
    const auto copies = static_cast<size_t>(static_cast<int64_t>(drawn[unit]));
    std::fill_n(&units[filled], kAlways, unit);
    if (copies > kAlways) std::fill_n(&units[filled], copies, unit);
    filled += copies;
  }
  units.resize(filled);
  return units;
}

std::vector<Row> Draw::rows_in_order() const {
  if (!design->clustered()) return units_in_order();
  std::vector<Row> rows;
  for (const Row unit : units_in_order()) {
    for (size_t row = design->clusters[unit].begin; row < design->clusters[unit].end; ++row) {
      if (weights[row] > 0) rows.insert(rows.end(), static_cast<size_t>(design->count(row)), row);
    }
  }
  return rows;
}

}  // namespace restrap
