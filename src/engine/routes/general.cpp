#include "design/schemes/draws.hpp"
#include "engine/routes/route.hpp"

namespace restrap {

void DrawEvaluator::operator()(const Part& part, size_t index, const Draw& draw, size_t lane,
                               Evaluator& evaluator, Progress& progress) {
  for (size_t leaf = 0; leaf < part.size(); ++leaf) {
    progress.poll();
    evaluator.leaf(index, leaf)[lane] = part.leaf(leaf).value(draw);
  }
  if (!evaluator.has_errors()) return;
  influences_.resize(part.size());
  for (size_t leaf = 0; leaf < part.size(); ++leaf) {
    unit_influence(part.leaf(leaf), draw, progress, influences_[leaf]);
  }
  const std::vector<double> covariances = sampling_covariances(draw, influences_);
  for (size_t a = 0; a < part.size(); ++a) {
    for (size_t b = 0; b <= a; ++b) {
      evaluator.covariance(index, a, b)[lane] = covariances[pair_index(a, b)];
    }
  }
}

Route general_route(const PartJob& job) {
  return [job, draw = std::optional<Draw>(), evaluate = DrawEvaluator()](
             Batch batch, Evaluator& evaluator) mutable {
    if (!draw) draw.emplace(job.part.design());
    Randomness random(job.key, batch.index);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      redraw(random, *draw);
      evaluate(job.part, job.index, *draw, lane, evaluator, job.progress);
    }
  };
}

}  // namespace restrap
