#pragma once

#include <functional>

#include "base/simd/lanes.hpp"
#include "design/schemes/draws.hpp"

namespace restrap {

/// The subsamples of a whole batch, in time that depends on their size and not on the data's.
class LaneSubsample {
 public:
  using Consumer = std::function<void(const PerLane<Row>& units)>;

  /// Gives `consume` one more unit of the stratum for each lane, until each has its share.
  /// A series' units come in their order.
  void draw(const Design& design, size_t stratum, Randomness& random, const Consumer& consume);

 private:
  void draw_side_by_side(Range units, size_t wanted, Randomness& random, const Consumer& consume);

  std::vector<PerLane<uint32_t>> taken_;  ///< a bit for each unit, all 0 between calls
};

}  // namespace restrap
