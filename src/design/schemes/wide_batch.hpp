#pragma once

#include <functional>
#include <memory>

#include "base/support/progress.hpp"
#include "design/schemes/lane_bootstrap.hpp"
#include "design/schemes/lane_subsample.hpp"
#include "design/schemes/wide_draw.hpp"

namespace restrap {

/// The resamples of a batch, eight at a time. Each thread needs its own copy.
class WideBatch {
 public:
  using Visitor = std::function<void(size_t first_lane, const WideDraw&)>;

  /// A batch takes 64 bytes a unit, which sets the limit.
  static constexpr size_t kMostUnits = 4'200'000;
  static bool fits(const Design& design);

  WideBatch(const Design& design, const Key& key, Progress& progress);

  void for_each(Batch batch, const Visitor& visit);

 private:
  void count_draws(size_t batch);
  void count_picks(size_t batch);
  void count_blocks(Randomness& random);

  const Design& design_;
  Key key_;
  Progress& progress_;
  std::shared_ptr<const std::vector<LaneBootstrap>> strata_;
  LaneBootstrap::Scratch scratch_;
  LaneSubsample picker_;
  std::vector<WideCounts> counts_;  ///< of all units in the first eight lanes, then in the next
  WideDraw draw_;
};

}  // namespace restrap
