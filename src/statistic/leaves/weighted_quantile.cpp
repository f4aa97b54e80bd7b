#include "statistic/leaves/weighted_quantile.hpp"

#include "statistic/leaves/masked_leaf.hpp"
#include "statistic/leaves/quantile_leaf.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/leaves/weighted_quantile.cpp"
#include <hwy/foreach_target.h>

#include "statistic/leaves/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

class WeightedQuantile final : public Leaf {
 public:
  WeightedQuantile(const Variable& x, double probability, const Values& weights)
      : x_(x),
        probability_(probability),
        weights_(weights),
        rising_weights_(weights.at_rows(x.ranking().order)),
        stepped_(std::make_unique<QuantileLeaf>(x, probability), weights) {}

  double value(const Draw& draw) const override { return of(draw); }

  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override {
    if (influence.empty()) values = of(draw);
    return influence.empty();
  }

  bool influence(const Draw& draw, std::span<double> out) const override {
    return stepped_.influence(draw, out);
  }

  Kind kind() const override { return Kind::stepwise; }

 private:
  // Distances from the window's first value are added up, so that a tie comes out exact.
  template <class D>
  HWY_INLINE Real<D> of(const D& draw) const {
    using R = Real<D>;
    R size = 0;
    for (size_t row = 0; row < weights_.size(); ++row) size += draw.weights[row] * weights_[row];
    const R start = probability_ * max(size - 1.0, 0.0);
    const R width = min(size, 1.0);
    const std::vector<Row>& order = x_.ranking().order;
    const std::vector<double>& sorted = x_.sorted().values;
    R passed = 0.0 - start;
    R first = sorted[0];
    R sum = 0;
    for (size_t place = 0; place < order.size() && any(passed < width); ++place) {
      const R before = passed;
      passed += draw.weights[order[place]] * rising_weights_[place];
      if (!any(passed > 0.0)) continue;
      first = choose(before <= 0.0, sorted[place], first);
      sum += max(min(passed, width) - max(before, 0.0), 0.0) * (sorted[place] - first);
    }
    return first + sum / width;
  }

  const Variable& x_;
  double probability_;
  Values weights_;
  Values rising_weights_;
  MaskedLeaf stepped_;
};

std::unique_ptr<Leaf> make_leaf(const Variable& x, double probability, const Values& weights) {
  return std::make_unique<WeightedQuantile>(x, probability, weights);
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(make_leaf);

std::unique_ptr<Leaf> weighted_quantile(const Variable& variable, double probability,
                                        const Values& weights) {
  if (probability > 0 && probability < 1)
    return HWY_DYNAMIC_DISPATCH(make_leaf)(variable, probability, weights);
  return std::make_unique<MaskedLeaf>(std::make_unique<QuantileLeaf>(variable, probability),
                                      where_positive(weights));
}

}  // namespace restrap
#endif
