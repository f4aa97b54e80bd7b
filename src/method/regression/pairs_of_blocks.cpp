// Least squares on blocks of one series, for a whole batch at once. A block's cross-products are a
// difference of running totals, and its scores follow from them.
#include <memory>

#include "base/linalg/row_passes.hpp"
#include "base/simd/arithmetic.hpp"
#include "design/schemes/blocks.hpp"
#include "design/schemes/covariance.hpp"
#include "method/regression/coefficient_batches.hpp"
#include "model/linear/lane_fits.hpp"

namespace restrap {
namespace {

Matrix running_products(const Regression& regression) {
  Matrix running(regression.design().units() + 1, pair_index(regression.size() + 1, 0));
  write_unit_products(regression, running.from(1));
  for (size_t unit = 1; unit < running.rows(); ++unit)
    mix(1, running[unit], 1, running[unit - 1], 0);
  return running;
}

class PairsOfBlocks {
 public:
  PairsOfBlocks(const Regression& regression, const Design& design, const Key& key,
                Progress& progress)
      : regression_(regression),
        design_(design),
        key_(key),
        progress_(progress),
        running_(std::make_shared<const Matrix>(running_products(regression))),
        by_lane_(kLanes, running_->columns()),
        before_(by_lane_),
        block_(running_->columns(), kLanes) {}

  CoefficientBatch operator()(Batch batch) {
    const size_t k = regression_.size();
    Randomness random(key_, batch.index);
    size_t most = 0;
    for (std::vector<Segment>& own : segments_) {
      own.clear();
      append_blocks(design_, 0, random, own);
      most = std::max(most, own.size());
    }
    Matrix totals(kLanes, running_->columns());
    for (size_t index = 0; index < most; ++index) {
      find_products(index);
      add_times(totals, 1, by_lane_);
    }
    const Matrix sums = transposed(totals);
    const LaneInverse inverse(sums, regression_.back(), kLeastPivot);
    const Matrix solutions = inverse.times(scores_in(sums, k));

    const Matrix at = residual_weights(solutions);
    const Matrix ones = padded_row(Vector(kLanes, 1));
    Matrix scores(k + 1, kLanes);
    Matrix covariances(pair_index(k, 0), kLanes);
    for (size_t index = 0; index < most; ++index) {
      find_products(index);
      rows_to_columns(by_lane_.all(), {0, kLanes}, block_.from());
      packed_times(block_, k + 1, at, scores);
      add_pairs(scores, k, ones[0], covariances);
    }
    CoefficientBatch found{product(regression_.back().all(), solutions),
                           sandwich_errors(regression_.back(), inverse, covariances,
                                           regression_.variance_correction())};
    inverse.mark_unknown(found.changes);
    return found;
  }

 private:
  // Those of each lane's block at this place; zeros for a lane that has fewer.
  void find_products(size_t index) {
    progress_.poll();
    const Matrix& running = *running_;
    const size_t units = running.rows() - 1;
    std::array<Row, kLanes> firsts;
    std::array<Row, kLanes> ends;
    std::array<bool, kLanes> goes_round;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const Segment block = index < segments_[lane].size() ? segments_[lane][index] : Segment{};
      firsts[lane] = block.first;
      goes_round[lane] = block.length > units - block.first;
      ends[lane] = block.first + block.length - (goes_round[lane] ? units : 0);
    }
    copy_rows(running, std::span<const Row>(ends), by_lane_.from());
    copy_rows(running, std::span<const Row>(firsts), before_.from());
    add_times(by_lane_, -1, before_);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (goes_round[lane]) mix(1, by_lane_[lane], 1, running[units], 0);
    }
  }

  const Regression& regression_;
  const Design& design_;
  Key key_;
  Progress& progress_;
  std::shared_ptr<const Matrix> running_;
  std::array<std::vector<Segment>, kLanes> segments_;
  Matrix by_lane_;
  Matrix before_;
  Matrix block_;
};

}  // namespace

CoefficientRoute pairs_of_blocks(const Regression& regression, const Design& design, const Key& key,
                                 Progress& progress) {
  constexpr double kMostBlocks = 300'000;
  const size_t k = regression.size();
  if (!design.scheme.blocks || !design.has_only(kBlocks | kClusters) || regression.is_logistic() ||
      k > kMostCoefficientsInLanes || design.units() * pair_index(k + 1, 0) > kMostCellsKept ||
      static_cast<double>(design.units()) > kMostBlocks * design.scheme.blocks->length) {
    return {};
  }
  return PairsOfBlocks(regression, design, key, progress);
}

}  // namespace restrap
