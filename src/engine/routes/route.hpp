#pragma once

#include <functional>

#include "base/random/key.hpp"
#include "statistic/evaluator.hpp"

namespace restrap {

/// Fills an evaluator's leaves for a batch, and their covariances if it takes them. The result
/// depends on nothing but the batch's index. Each thread calls its own copy.
using Route = std::function<void(Batch, Evaluator&)>;

/// The bootstrap of one part of a plan.
struct PartJob {
  const Part& part;
  size_t index;
  Key key;
  bool errors;
  Progress& progress;
};

// Shortcuts, for the designs that route.cpp lists. Each is empty for leaves that it does not serve.
Route sums_route(const PartJob& job);
Route block_sums_route(const PartJob& job);
Route subsample_sums_route(const PartJob& job);
Route weighted_sums_route(const PartJob& job);
Route order_route(const PartJob& job);
Route band_route(const PartJob& job);
Route ranked_route(const PartJob& job);
Route wide_route(const PartJob& job);
/// Always applies, and is the standard that the others are tested against.
Route general_route(const PartJob& job);

/// The fastest route that is exact for the part.
Route fastest_route(const PartJob& job);

/// Resamples every part by its design, on the route that `choose` gives it.
Route bootstrap_route(const Plan& plan, const Key& key, bool errors, Progress& progress,
                      const std::function<Route(const PartJob&)>& choose = fastest_route);

/// Sets one lane of a part's leaves, and of their covariances, from a draw.
class DrawEvaluator {
 public:
  void operator()(const Part& part, size_t index, const Draw& draw, size_t lane,
                  Evaluator& evaluator, Progress& progress);

 private:
  std::vector<std::vector<double>> influences_;
};

}  // namespace restrap
