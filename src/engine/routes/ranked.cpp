// AUC and average precision, for a whole batch at once: one scan of the counts in score order.
#include <algorithm>

#include "design/schemes/lane_bootstrap.hpp"
#include "engine/routes/route.hpp"
#include "statistic/leaves/ranked_leaf.hpp"

namespace restrap {
namespace {

struct RankedScans {
  RankedScans(const PartJob& job, std::span<const RankedLeaf* const> leaves) {
    const Design& design = job.part.design();
    for (const Range stratum : design.strata) {
      strata.emplace_back(stratum.size(), job.key.child(strata.size()));
    }
    for (const RankedLeaf* leaf : leaves) of_units.push_back(leaf->thresholds_of_units(design));
  }

  std::vector<LaneBootstrap> strata;
  std::vector<Thresholds> of_units;
};

}  // namespace

Route ranked_route(const PartJob& job) {
  constexpr size_t kMostRows = 100'000'000;  // the scan tallies in 32 bits
  const Design& design = job.part.design();
  const auto leaves = job.part.leaves_if_all<RankedLeaf>();
  if (leaves.empty() || job.errors || design.rows > kMostRows) {
    return {};
  }
  const auto scans = std::make_shared<const RankedScans>(job, leaves);
  return [job, leaves, scans, scratch = LaneBootstrap::Scratch(),
          counts = std::vector<LaneCounts>()](Batch batch, Evaluator& evaluator) mutable {
    counts.resize(job.part.design().units());
    for (size_t stratum = 0; stratum < scans->strata.size(); ++stratum) {
      const auto keep = [&](size_t first, std::span<const LaneCounts> chunk) {
        job.progress.poll();
        std::ranges::copy(chunk, &counts[job.part.design().strata[stratum].begin + first]);
      };
      scans->strata[stratum].draw(batch.index, scratch, std::ref(keep));
    }
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      evaluator.leaf(job.index, leaf) =
          rank_scores(leaves[leaf]->score(), scans->of_units[leaf], counts);
    }
  };
}

}  // namespace restrap
