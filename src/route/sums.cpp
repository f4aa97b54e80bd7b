// Formulas of sums, for a whole batch at once: counts times features.
#include "route/route.hpp"
#include "route/sum_features.hpp"
#include "scheme/lane_bootstrap.hpp"

namespace restrap {
namespace {

struct Shared {
  Shared(const PartJob& job, std::span<const SumLeaf* const> leaves)
      : sums(leaves, job.part.design(), job.errors) {
    for (const Range stratum : job.part.design().strata) {
      strata.emplace_back(stratum.size(), job.key.child(strata.size()));
    }
  }

  SumFeatures sums;
  std::vector<LaneBootstrap> strata;
};

}  // namespace

Route sums_route(const PartJob& job) {
  const Design& design = job.part.design();
  const auto leaves = job.part.leaves_if_all<SumLeaf>();
  if (leaves.empty() || !design.draws_units() || !(design.clustered() || design.counts.empty())) {
    return {};
  }
  const auto shared = std::make_shared<const Shared>(job, leaves);
  return [job, shared, scratch = LaneBootstrap::Scratch(), sums = std::vector<LaneValues>()](
             Batch batch, Evaluator& evaluator) mutable {
    for (size_t stratum = 0; stratum < shared->strata.size(); ++stratum) {
      const Range units = job.part.design().strata[stratum];
      sums.assign(shared->sums.features().size(), {});
      const auto consume = [&](size_t first, std::span<const LaneCounts> counts) {
        job.progress.poll();
        add_weighted_sums(counts, units.begin + first, shared->sums.features(), sums);
      };
      shared->strata[stratum].draw(batch.index, scratch, std::ref(consume));
      shared->sums.add_stratum(sums, static_cast<double>(units.size()), stratum == 0, job.index,
                               evaluator);
    }
  };
}

}  // namespace restrap
