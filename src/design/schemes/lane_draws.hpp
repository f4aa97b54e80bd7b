#pragma once

#include <memory>

#include "base/linalg/matrix.hpp"
#include "design/schemes/lane_bootstrap.hpp"

namespace restrap {

/// A batch of bootstrap resamples as tiles of weights, with a row for each unit and a resample in
/// each lane. Every pass sees the same ones. A copy can serve another thread.
class LaneDraws {
 public:
  using Use = std::function<void(Range units, const Matrix& weights)>;

  static bool suits(const Design& design);
  /// Borrows the design.
  LaneDraws(const Design& design, const Key& key);

  void start(size_t batch);
  /// In order, with up to kLanes units in a tile.
  void each_tile(size_t stratum, const Use& use);
  Draw draw_of(size_t lane);

 private:
  const Design& design_;
  Key key_;
  std::shared_ptr<const std::vector<LaneBootstrap>> strata_;  ///< none if rows have counts
  size_t batch_ = 0;
  LaneBootstrap::Scratch scratch_;
  Matrix kept_;  ///< all the weights of a small design, or of one with counts
  Matrix tile_;
};

}  // namespace restrap
