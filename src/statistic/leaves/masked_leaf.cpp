#include "statistic/leaves/masked_leaf.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "design/schemes/wide_draw.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {
bool is_mask(const Values& weights) {
  return std::ranges::all_of(weights, [](double weight) { return weight == 0 || weight == 1; });
}

Values where_positive(const Values& weights) {
  std::vector<double> mask(weights.size());
  std::ranges::transform(weights, mask.begin(), [](double weight) { return weight > 0 ? 1 : 0; });
  return mask;
}

double MaskedLeaf::value(const Draw& draw) const {
  const Draw own = masked(draw);
  return own.size > 0 ? inner_->value(own) : kNaN;
}

bool MaskedLeaf::without_each_row(const Draw& draw, std::span<double> out) const {
  const Draw own = masked(draw);
  if (own.size == 0 || !inner_->without_each_row(own, out)) return false;
  weigh(inner_->value(own), out);
  return true;
}

bool MaskedLeaf::without_each_cluster(const Draw& observed, std::span<double> out) const {
  const Design own = masked_design(observed);
  return is_whole_ && own.size() > 0 && inner_->without_each_cluster(Draw(own), out);
}

bool MaskedLeaf::recompute_together(const Draw& draw, Progress& progress,
                                    std::span<double> out) const {
  if (!is_whole_ || !draw.is_observed || !draw.design->clustered()) return false;
  const Design own = masked_design(draw);
  return own.size() > 0 && inner_->recompute_together(Draw(own), progress, out);
}

bool MaskedLeaf::influence(const Draw& draw, std::span<double> out) const {
  const Draw own = masked(draw);
  if (own.size == 0 || !inner_->influence(own, out)) return false;
  weigh(0, out);
  return true;
}

// The masked draw has no segments, so a leaf that needs the order of the rows declines it.
bool MaskedLeaf::side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const {
  WideDraw own(*draw.design);
  SumLeaf({mask_.data()}).side_by_side(draw, own.size, {});
  for (double& size : own.size.lanes) size = whole_if_near(size);
  // A jackknife's influence is scaled by the size, which must then be the whole draw's.
  if (std::ranges::min(own.size.lanes) == 0 ||
      (!influence.empty() && own.size.lanes != draw.size.lanes))
    return false;
  own.weights = {draw.weights.counts, mask_.data()};
  own.spare.swap(draw.spare);
  const bool has_values = inner_->side_by_side(own, values, influence);
  own.spare.swap(draw.spare);
  for (size_t row = 0; has_values && row < influence.size(); ++row) {
    for (double& value : influence[row].lanes) value *= mask_[row];
  }
  return has_values;
}

Draw MaskedLeaf::masked(const Draw& draw) const {
  Draw own = draw;
  std::ranges::transform(own.weights, mask_, own.weights.begin(), std::multiplies());
  own.size = whole_if_near(total(own.weights));
  own.is_observed = false;
  return own;
}

Design MaskedLeaf::masked_design(const Draw& observed) const {
  Design own = *observed.design;
  own.counts = masked(observed).weights;
  return own;
}

void MaskedLeaf::weigh(double origin, std::span<double> out) const {
  for (size_t row = 0; row < out.size(); ++row) {
    if (mask_[row] != 1)
      out[row] = origin + (mask_[row] == 0 ? 0 : mask_[row] * (out[row] - origin));
  }
}

}  // namespace restrap
