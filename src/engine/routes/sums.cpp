// Formulas of sums, for a whole batch at once: counts times summands.
#include "engine/routes/sums.hpp"

namespace restrap {

std::shared_ptr<const BootstrapSums> BootstrapSums::of(const PartJob& job) {
  const Design& design = job.part.design();
  const auto leaves = job.part.leaves_if_all<SumLeaf>();
  if (leaves.empty() || !(design.clustered() || design.counts.empty())) {
    return nullptr;
  }
  return std::make_shared<const BootstrapSums>(job, leaves);
}

BootstrapSums::BootstrapSums(const PartJob& job, std::span<const SumLeaf* const> leaves)
    : design_(job.part.design()), part_(job.index), sums_(leaves, design_, job.errors) {
  for (const Range stratum : design_.strata) {
    strata_.emplace_back(stratum.size(), job.key.child(strata_.size()));
  }
}

void BootstrapSums::add_stratum(size_t stratum, std::span<const LaneValues> sums,
                                Evaluator& evaluator) const {
  sums_.add_stratum(sums, static_cast<double>(design_.strata[stratum].size()), stratum == 0, part_,
                    evaluator);
}

Route sums_route(const PartJob& job) {
  const auto shared = BootstrapSums::of(job);
  if (!shared) return {};
  return [job, shared, scratch = LaneBootstrap::Scratch(), sums = std::vector<LaneValues>()](
             Batch batch, Evaluator& evaluator) mutable {
    for (size_t stratum = 0; stratum < shared->strata().size(); ++stratum) {
      const Range units = job.part.design().strata[stratum];
      sums.assign(shared->summands().size(), {});
      const auto consume = [&](size_t first, std::span<const LaneCounts> counts) {
        job.progress.poll();
        add_weighted_sums(counts, units.begin + first, shared->summands(), sums);
      };
      shared->strata()[stratum].draw(batch.index, scratch, std::ref(consume));
      shared->add_stratum(stratum, sums, evaluator);
    }
  };
}

}  // namespace restrap
