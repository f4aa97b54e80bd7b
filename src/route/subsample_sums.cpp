// Formulas of sums over subsamples: only the picked rows are touched.
#include <algorithm>

#include "kernel/arithmetic.hpp"
#include "route/route.hpp"
#include "route/sum_features.hpp"
#include "scheme/lane_subsample.hpp"

namespace restrap {
namespace {

class SubsampleSums {
 public:
  SubsampleSums(const PartJob& job, std::span<const SumLeaf* const> leaves)
      : job_(job),
        shared_(std::make_shared<const SumFeatures>(leaves, job.part.design(), job.errors)) {
    for (const Feature& feature : shared_->features()) {
      std::vector<size_t>& factors = factors_.emplace_back();
      for (const double* column : feature) {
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
  std::shared_ptr<const SumFeatures> shared_;
  std::vector<const double*> columns_;
  std::vector<std::vector<size_t>> factors_;  ///< of each feature, as places in `columns_`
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
