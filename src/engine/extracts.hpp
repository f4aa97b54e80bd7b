#pragma once

#include "design/schemes/lane_subsample.hpp"
#include "engine/estimator.hpp"
#include "engine/routes/route.hpp"

namespace restrap {

/// Small subsamples of a large sample, each copied out and evaluated as data in its own right, so
/// that the cost does not grow with the sample. The draws are those of the routes.
class Extracts {
 public:
  static bool pay(const Plan& plan, bool errors);

  Extracts(const Plan& plan, const Key& key, Progress& progress)
      : plan_(plan), key_(key), progress_(progress) {}

  void operator()(Batch batch, std::span<const BatchOutput> outputs);

 private:
  const Plan& plan_;
  Key key_;
  Progress& progress_;
  LaneSubsample picker_;
};

}  // namespace restrap
