// Formulas of sums over subsamples: only the picked rows are touched.
#include <algorithm>

#include "base/simd/arithmetic.hpp"
#include "design/schemes/lane_subsample.hpp"
#include "engine/routes/route.hpp"
#include "engine/routes/summands.hpp"

namespace restrap {
namespace {

class SubsampleSums {
 public:
  SubsampleSums(const PartJob& job, std::span<const SumLeaf* const> leaves)
      : job_(job),
        shared_(std::make_shared<const Summands>(leaves, job.part.design(), job.errors)) {
    for (const Summand& summand : shared_->summands()) {
      std::vector<size_t>& factors = factors_.emplace_back();
      for (const double* column : summand) {
        factors.push_back(std::ranges::find(columns_, column) - columns_.begin());
        if (factors.back() == columns_.size()) columns_.push_back(column);
      }
    }
    picked_.resize(columns_.size());
  }

  void operator()(Batch batch, Evaluator& evaluator) {
    const Design& design = job_.part.design();
    Randomness random(job_.key, batch.index);
    for (size_t stratum = 0; stratum < design.strata.size(); ++stratum) {
      job_.progress.poll();
      sums_.assign(factors_.size(), {});
      picker_.draw(design, stratum, random, [this](const PerLane<Row>& units) {
        for (size_t k = 0; k < columns_.size(); ++k) {
          for (size_t lane = 0; lane < kLanes; ++lane) picked_[k][lane] = columns_[k][units[lane]];
        }
        add_products(picked_, factors_, sums_);
      });
      shared_->add_stratum(sums_, static_cast<double>(design.subsample_of(stratum)), stratum == 0,
                           job_.index, evaluator);
    }
  }

 private:
  PartJob job_;
  std::shared_ptr<const Summands> shared_;
  std::vector<const double*> columns_;
  std::vector<std::vector<size_t>> factors_;  ///< of each summand, as places in `columns_`
  LaneSubsample picker_;
  std::vector<LaneValues> picked_;
  std::vector<LaneValues> sums_;
};

}  // namespace

Route subsample_sums_route(const PartJob& job) {
  const Design& design = job.part.design();
  const auto leaves = job.part.leaves_if_all<SumLeaf>();
  if (leaves.empty() || (design.scheme.blocks && job.errors)) return {};
  return SubsampleSums(job, leaves);
}

}  // namespace restrap
