// Formulas of sums under blocks: a block's sum is the difference of two running totals.
#include "base/simd/reductions.hpp"
#include "design/schemes/blocks.hpp"
#include "engine/routes/route.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {
namespace {

// One leaf over one stratum. Its running total is of centred values, so it ends where it began and
// a block that goes round the end needs no special case.
struct RunningSum {
  explicit RunningSum(std::span<const double> values)
      : whole(total(values)), running(values.size()) {
    const double mean = whole / static_cast<double>(values.size());
    for (size_t i = 1; i < values.size(); ++i) running[i] = running[i - 1] + (values[i - 1] - mean);
    if (largest_distance(values, values[0]) == 0) running.clear();
  }

  double whole;
  std::vector<double> running;  ///< empty if the values are all the same
};

class BlockSums {
 public:
  BlockSums(const PartJob& job, std::span<const SumLeaf* const> leaves) : job_(job) {
    const Design& design = job.part.design();
    std::vector<std::vector<RunningSum>> strata(design.strata.size());
    for (const SumLeaf* leaf : leaves) {
      const std::vector<double> totals = leaf->unit_totals(design);
      for (size_t stratum = 0; stratum < strata.size(); ++stratum) {
        strata[stratum].emplace_back(design.strata[stratum].of(std::span(totals)));
      }
    }
    strata_ = std::make_shared<const decltype(strata)>(std::move(strata));
    scores_.resize(leaves.size());
  }

  void operator()(Batch batch, Evaluator& evaluator) {
    for (size_t a = 0; a < scores_.size(); ++a) {
      evaluator.leaf(job_.index, a).fill(0);
      for (size_t b = 0; job_.errors && b <= a; ++b) evaluator.covariance(job_.index, a, b).fill(0);
    }
    Randomness random(job_.key, batch.index);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      job_.progress.poll();
      for (size_t stratum = 0; stratum < strata_->size(); ++stratum) {
        blocks_.clear();
        append_blocks(job_.part.design(), stratum, random, blocks_);
        add_blocks((*strata_)[stratum], lane, evaluator);
      }
    }
  }

 private:
  void add_blocks(std::span<const RunningSum> leaves, size_t lane, Evaluator& evaluator) {
    for (size_t a = 0; a < leaves.size(); ++a) {
      evaluator.leaf(job_.index, a)[lane] += leaves[a].whole;
      const std::vector<double>& running = leaves[a].running;
      if (running.empty()) continue;
      std::vector<double>& scores = scores_[a];
      scores.resize(blocks_.size());
      for (size_t i = 0; i < blocks_.size(); ++i) {
        const size_t end = blocks_[i].first + blocks_[i].length;
        scores[i] =
            running[end < running.size() ? end : end - running.size()] - running[blocks_[i].first];
      }
      const double sum = total(scores);
      evaluator.leaf(job_.index, a)[lane] += sum;
      if (!job_.errors) continue;
      const double mean = sum / static_cast<double>(running.size());
      for (size_t i = 0; i < blocks_.size(); ++i) scores[i] -= mean * blocks_[i].length;
      for (size_t b = 0; b <= a; ++b) {
        if (leaves[b].running.empty()) continue;
        evaluator.covariance(job_.index, a, b)[lane] += dot(scores, scores_[b]);
      }
    }
  }

  PartJob job_;
  std::shared_ptr<const std::vector<std::vector<RunningSum>>> strata_;
  std::vector<Segment> blocks_;
  std::vector<std::vector<double>> scores_;
};

}  // namespace

Route block_sums_route(const PartJob& job) {
  const auto leaves = job.part.leaves_if_all<SumLeaf>();
  if (leaves.empty()) return {};
  return BlockSums(job, leaves);
}

}  // namespace restrap
