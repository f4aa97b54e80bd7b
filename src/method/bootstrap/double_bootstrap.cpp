// The double bootstrap.
#include "method/bootstrap/bootstrap.hpp"

#include "design/schemes/draws.hpp"
#include "engine/distribute.hpp"
#include "statistic/reshape.hpp"

namespace restrap {

Limits Bootstrap::calibrated() {
  const double tie = tolerance();
  const Key family = key_.child(Branch::calibration);
  std::vector<double> shares(resamples());
  const auto calibrate = [&](size_t outer) {
    const Key key = family.child(outer);
    Randomness random(key, 0);
    std::vector<Sample> samples;
    for (const Part& part : plan_->parts()) {
      Draw draw(part.design());
      redraw(random, draw);
      samples.push_back(materialise(part.sample(), draw));
    }
    const Plan inner(std::move(samples), plan_->recipe());
    const Distribution replicates(
        resample(inner, key, kInnerResamples, false, workers().alone()).values);
    shares[outer] = replicates.share_below(estimate(), tie);
  };
  distribute(workers(), shares.size(), true, calibrate, [&](Range outers, Transfer& transfer) {
    transfer.items(items_of(outers, 1, shares));
  });
  return calibrated_limits(distribution(), std::make_shared<const Distribution>(std::move(shares)));
}

}  // namespace restrap
