#include "design/schemes/wide_draw.hpp"

#include <algorithm>

namespace restrap {

void WideDraw::hold(std::span<const WideCounts> units, size_t drawn) {
  weights.counts = unit_weights = units;
  size.lanes.fill(static_cast<double>(drawn));
  if (!design->clustered()) return;

  // A few rows are written whatever the cluster's size, as a loop over it could not be predicted.
  constexpr size_t kAlways = 8;
  of_clustered_rows_.resize(design->rows + kAlways);
  std::array<uint64_t, kWide> sizes{};
  for (size_t unit = 0; unit < units.size(); ++unit) {
    const Range rows = design->clusters[unit];
    const WideCounts counts = units[unit];
    std::fill_n(&of_clustered_rows_[rows.begin], kAlways, counts);
    if (rows.size() > kAlways) std::fill_n(&of_clustered_rows_[rows.begin], rows.size(), counts);
    for (size_t lane = 0; lane < kWide; ++lane) {
      sizes[lane] += (counts.bytes >> (8 * lane) & 0xFFU) * rows.size();
    }
  }
  weights.counts = {of_clustered_rows_.data(), design->rows};
  std::ranges::copy(sizes, size.lanes.begin());
}

void WideDraw::copy_lane(size_t lane, Draw& draw) const {
  std::ranges::transform(unit_weights, draw.unit_weights().begin(),
                         [lane](WideCounts counts) { return counts[lane]; });
  draw.segments = segments[lane];
  draw.settle();
}

}  // namespace restrap
