#pragma once

#include <memory>

#include "design/schemes/lane_bootstrap.hpp"
#include "engine/routes/route.hpp"
#include "engine/routes/summands.hpp"

namespace restrap {

/// What the bootstrap of a part's sums draws and adds up, on either device.
class BootstrapSums {
 public:
  /// Empty unless the part has only sums, and its units are drawn one at a time.
  static std::shared_ptr<const BootstrapSums> of(const PartJob& job);
  BootstrapSums(const PartJob& job, std::span<const SumLeaf* const> leaves);

  std::span<const Summand> summands() const { return sums_.summands(); }
  std::span<const LaneBootstrap> strata() const { return strata_; }
  /// Call it for each stratum in turn.
  void add_stratum(size_t stratum, std::span<const LaneValues> sums, Evaluator& evaluator) const;

 private:
  const Design& design_;
  size_t part_;
  Summands sums_;
  std::vector<LaneBootstrap> strata_;
};

}  // namespace restrap
