#include "statistic/leaves/stratified_leaf.hpp"

#include <algorithm>

#include "base/simd/reductions.hpp"

namespace restrap {

StratifiedLeaf::StratifiedLeaf(std::unique_ptr<Leaf> inner, const Values& weights,
                               const Design& design)
    : inner_(std::move(inner), where_positive(weights)) {
  const Draw observed(design);
  const double whole = dot(observed.weights, weights);
  for (const Range stratum : design.strata) {
    const Range rows = design.rows_of(stratum);
    shares_.push_back(
        dot(rows.of(std::span(observed.weights)), rows.of(std::span<const double>(weights))) /
        whole);
  }
}

double StratifiedLeaf::value(const Draw& draw) const {
  Draw alone = draw;
  alone.segments.clear();
  double sum = 0;
  for (size_t stratum = 0; stratum < shares_.size(); ++stratum) {
    const Range units = draw.design->strata[stratum];
    std::ranges::fill(alone.unit_weights(), 0);
    std::ranges::copy(units.of(draw.unit_weights()), &alone.unit_weights()[units.begin]);
    alone.settle();
    sum += shares_[stratum] * inner_.value(alone);
  }
  return sum;
}

}  // namespace restrap
