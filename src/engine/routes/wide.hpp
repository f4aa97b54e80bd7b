#pragma once

#include "design/schemes/wide_draw.hpp"
#include "engine/routes/route.hpp"

namespace restrap {

/// Sets eight lanes of a part's leaves, and of their covariances, from a wide draw. Where the
/// leaves cannot work side by side, it takes one lane at a time.
class WideEvaluator {
 public:
  WideEvaluator(const Part& part, size_t index, Progress& progress);

  void operator()(const WideDraw& draw, size_t first_lane, Evaluator& evaluator);

 private:
  bool side_by_side(const WideDraw& draw, size_t first_lane, Evaluator& evaluator);

  const Part& part_;
  size_t index_;
  Progress& progress_;
  std::vector<size_t> varying_;  ///< the leaves, less a count of rows that cannot change
  std::vector<Wide> cells_;
  std::vector<std::span<Wide>> influences_;
  std::vector<Wide> covariances_;
  std::optional<Draw> one_;
  DrawEvaluator evaluate_one_;
};

}  // namespace restrap
