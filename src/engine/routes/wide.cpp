// Any formula of built-in aggregates, for eight resamples in each pass over the rows.
#include "engine/routes/wide.hpp"

#include <algorithm>

#include "design/schemes/wide_batch.hpp"
#include "design/schemes/wide_covariance.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {

WideEvaluator::WideEvaluator(const Part& part, size_t index, Progress& progress)
    : part_(part), index_(index), progress_(progress) {
  for (size_t leaf = 0; leaf < part.size(); ++leaf) {
    const auto* sum = dynamic_cast<const SumLeaf*>(&part.leaf(leaf));
    if (sum == nullptr || !sum->summand().empty() || part.design().clustered()) {
      varying_.push_back(leaf);
    }
  }
  influences_.resize(varying_.size());
  covariances_.resize(pair_index(varying_.size(), 0));
}

void WideEvaluator::operator()(const WideDraw& draw, size_t first_lane, Evaluator& evaluator) {
  if (side_by_side(draw, first_lane, evaluator)) return;
  if (!one_) one_.emplace(part_.design());
  for (size_t lane = 0; lane < kWide; ++lane) {
    draw.copy_lane(lane, *one_);
    evaluate_one_(part_, index_, *one_, first_lane + lane, evaluator, progress_);
  }
}

bool WideEvaluator::side_by_side(const WideDraw& draw, size_t first_lane, Evaluator& evaluator) {
  const Design& design = part_.design();
  if (evaluator.has_errors()) {
    constexpr size_t kMostCells = 2'100'000;  // of 64 bytes, on each thread
    if (varying_.size() * design.rows > kMostCells ||
        (design.scheme.blocks && design.scheme.subsample > 0))
      return false;
    cells_.resize(varying_.size() * design.rows);
    for (size_t i = 0; i < varying_.size(); ++i) {
      influences_[i] = {&cells_[i * design.rows], design.rows};
    }
  }
  const auto store = [&](const Wide& values, LaneValues& lanes) {
    std::ranges::copy(values.lanes, &lanes[first_lane]);
  };
  for (size_t leaf = 0, next = 0; leaf < part_.size(); ++leaf) {
    Wide values = draw.size;
    const bool varies = next < varying_.size() && varying_[next] == leaf;
    if (varies && !part_.leaf(leaf).side_by_side(draw, values, influences_[next++])) return false;
    store(values, evaluator.leaf(index_, leaf));
  }
  if (!evaluator.has_errors()) return true;
  wide_covariances(draw, influences_, covariances_);
  for (size_t a = 0; a < varying_.size(); ++a) {
    for (size_t b = 0; b <= a; ++b) {
      store(covariances_[pair_index(a, b)], evaluator.covariance(index_, varying_[a], varying_[b]));
    }
  }
  return true;
}

Route wide_route(const PartJob& job) {
  const Design& design = job.part.design();
  if (!WideBatch::fits(design) || job.part.kind() == Leaf::Kind::opaque) return {};
  return [draws = WideBatch(design, job.key, job.progress),
          evaluate = WideEvaluator(job.part, job.index, job.progress)](
             Batch batch, Evaluator& evaluator) mutable {
    draws.for_each(batch, [&](size_t first_lane, const WideDraw& draw) {
      evaluate(draw, first_lane, evaluator);
    });
  };
}

}  // namespace restrap
