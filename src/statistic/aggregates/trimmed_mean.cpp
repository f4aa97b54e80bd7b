#include "statistic/aggregate.hpp"
#include "statistic/leaves/ranks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/aggregates/trimmed_mean.cpp"
#include <hwy/foreach_target.h>

#include "statistic/leaves/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

class TrimmedMean final : public ScanLeaf<TrimmedMean> {
 public:
  TrimmedMean(const Variable& x, double share)
      : x_(x), share_(share), rising_(x.centred().values.at_rows(x.ranking().order)) {}

  template <class D>
  HWY_INLINE Real<D> of(const D& draw) const {
    const Real<D> cut = whole_share<Real<D>>(share_, draw.size);
    return middle(draw, cut).sum / (draw.size - 2.0 * cut);
  }

  // A removed row takes its own value out of the middle, or else the value at its end of it.
  template <class D>
  HWY_INLINE Real<D> without_each(const D& draw, std::span<Cell<D>> out) const {
    const Real<D> cut = whole_share<Real<D>>(share_, draw.size - 1.0);
    const auto [sum, lowest, highest] = middle(draw, cut);
    const Real<D> share = 1.0 / (draw.size - 1.0 - 2.0 * cut);
    const Values& values = x_.centred().values;
    for (size_t row = 0; row < out.size(); ++row) {
      out[row] = (sum - min(max(values[row], lowest), highest)) * share;
    }
    // With its last row, the whole may drop one more from each end.
    const auto drops_more = whole_share<Real<D>>(share_, draw.size) > cut;
    return choose(drops_more, (sum - lowest - highest) / (draw.size - 2.0 * cut - 2.0),
                  sum / (draw.size - 2.0 * cut));
  }

  bool without_each_cluster(const Draw& observed, std::span<double> out) const override {
    const std::vector<double> running = running_from_middle(observed);
    OrderWithout rest(x_, observed);
    for (size_t unit = 0; unit < out.size(); ++unit) {
      rest.leave_out(observed.design->clusters[unit]);
      const double cut = whole_share(share_, rest.size());
      const auto low = rest.find(cut);
      const auto high = rest.find(rest.size() - cut - 1);
      double sum = running[high.place] - running[low.place] - low.passed * rising_[low.place] +
                   (high.passed + 1) * rising_[high.place];
      for (const auto& [place, weight] : rest.removed()) {
        if (place > low.place && place < high.place) sum -= weight * rising_[place];
      }
      out[unit] = rest.size() > 0 ? sum / (rest.size() - 2 * cut) : kNaN;
    }
    return true;
  }

 private:
  template <class R>
  struct Middle {
    R sum, lowest, highest;
  };

  template <class D>
  HWY_INLINE Middle<Real<D>> middle(const D& draw, const Real<D>& cut) const {
    const std::vector<Row>& order = x_.ranking().order;
    const Real<D> end = draw.size - cut;
    Real<D> sum = 0, lowest = 0, highest = 0, passed = 0;
    Real<D> kept_from = cut;
    for (size_t i = 0; i < order.size(); ++i) {
      lowest = choose(passed <= cut, rising_[i], lowest);
      highest = choose(passed < end, rising_[i], highest);
      passed += draw.weights[order[i]];
      const Real<D> kept_to = min(max(passed, cut), end);
      sum += (kept_to - kept_from) * rising_[i];
      kept_from = kept_to;
    }
    return {sum, lowest, highest};
  }

  // Totals up to each place, which start in the middle so that an outlier spoils no difference.
  std::vector<double> running_from_middle(const Draw& draw) const {
    const auto term = [&](size_t i) { return draw.weights[x_.ranking().order[i]] * rising_[i]; };
    std::vector<double> running(rising_.size());
    const size_t start = std::ranges::lower_bound(rising_, 0.0) - rising_.begin();
    for (size_t i = start + 1; i < running.size(); ++i) running[i] = running[i - 1] + term(i - 1);
    for (size_t i = std::min(start, running.size() - 1); i-- > 0;)
      running[i] = running[i + 1] - term(i);
    return running;
  }

  const Variable& x_;
  double share_;
  Values rising_;
};

std::unique_ptr<Leaf> make_leaf(const Arguments& of) {
  return std::make_unique<TrimmedMean>(of.x, of.parameter);
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(make_leaf);

namespace aggregates {

Term trimmed_mean(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  return (part.add(HWY_DYNAMIC_DISPATCH(make_leaf)(of)) + x.offset) / x.divisor;
}

}  // namespace aggregates
}  // namespace restrap
#endif
