#include "design/schemes/draws.hpp"
#include "method/regression/coefficient_batches.hpp"
#include "method/regression/coefficients.hpp"

namespace restrap {

std::vector<Replicates> pairs_bootstrap(const Regression& regression, const Design& design,
                                        const Key& key, size_t count, const Workers& workers) {
  for (const auto make : {pairs_of_units, pairs_of_blocks}) {
    if (const CoefficientRoute route = make(regression, design, key, workers.progress())) {
      return run_batches(regression, route, count, workers);
    }
  }
  const auto one_by_one = [&](Batch batch) {
    CoefficientBatch found{Matrix(regression.size(), kLanes), Matrix(regression.size(), kLanes)};
    Randomness random(key, batch.index);
    Draw draw(design);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      workers.progress().poll();
      redraw(random, draw);
      found.refit(regression, draw, lane);
    }
    return found;
  };
  return run_batches(regression, one_by_one, count, workers);
}

}  // namespace restrap
