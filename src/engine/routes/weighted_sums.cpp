// Formulas of sums over a few units with real weights or large counts. The draws are those of the
// general route, but a whole batch is summed at once.
#include <algorithm>

#include "base/simd/arithmetic.hpp"
#include "design/schemes/draws.hpp"
#include "engine/routes/route.hpp"
#include "engine/routes/summands.hpp"

namespace restrap {
namespace {

class WeightedSums {
 public:
  WeightedSums(const PartJob& job, std::span<const SumLeaf* const> leaves)
      : job_(job),
        shared_(std::make_shared<const Summands>(leaves, job.part.design(), job.errors)),
        draw_(job.part.design()) {}

  void operator()(Batch batch, Evaluator& evaluator) {
    const Design& design = job_.part.design();
    draw(batch);
    for (size_t stratum = 0; stratum < design.strata.size(); ++stratum) {
      const Range units = design.strata[stratum];
      sums_.resize(shared_->summands().size());
      values_.resize(units.size());
      for (size_t k = 0; k < sums_.size(); ++k) {
        summand_values(shared_->summands()[k], units.begin, 1, values_);
        sums_[k] = weighted_total(values_, units.of(std::span(weights_)));
      }
      shared_->add_stratum(sums_, design.independent_units(units), stratum == 0, job_.index,
                           evaluator);
    }
  }

 private:
  void draw(Batch batch) {
    const Design& design = job_.part.design();
    DrawStratum* const scheme = drawer_of(design);
    const auto drawn = draw_.unit_weights();
    weights_.resize(drawn.size());
    Randomness random(job_.key, batch.index);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      if (drawn.size() > 100) job_.progress.poll();
      std::ranges::fill(drawn, 0);
      for (size_t stratum = 0; stratum < design.strata.size(); ++stratum) {
        scheme(stratum, random, draw_);
      }
      for (size_t unit = 0; unit < drawn.size(); ++unit) weights_[unit][lane] = drawn[unit];
    }
  }

  PartJob job_;
  std::shared_ptr<const Summands> shared_;
  Draw draw_;
  std::vector<LaneValues> weights_;
  std::vector<double> values_;
  std::vector<LaneValues> sums_;
};

}  // namespace

Route weighted_sums_route(const PartJob& job) {
  constexpr size_t kMostUnits = 1000;  // past this, the general route is as fast
  const Design& design = job.part.design();
  const auto leaves = job.part.leaves_if_all<SumLeaf>();
  if (leaves.empty() || design.units() > kMostUnits) {
    return {};
  }
  return WeightedSums(job, leaves);
}

}  // namespace restrap
