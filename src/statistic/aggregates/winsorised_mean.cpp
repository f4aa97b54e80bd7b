#include "statistic/aggregate.hpp"
#include "statistic/leaves/ranks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/aggregates/winsorised_mean.cpp"
#include <hwy/foreach_target.h>

#include "statistic/leaves/ranks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// The mean, once a share of the values at each end has been moved in to the next one.
class WinsorisedMean final : public ScanLeaf<WinsorisedMean> {
 public:
  WinsorisedMean(const Variable& x, double share) : x_(x), share_(share) {}

  template <class D>
  HWY_INLINE Real<D> of(const D& draw) const {
    const auto order = order_of(x_, draw);
    const Real<D> moved = whole_share<Real<D>>(share_, draw.size);
    const Real<D> low = order[moved];
    return low + sum_above(draw, low, order[draw.size - moved - 1.0]) / draw.size;
  }

  // Removing a row at or past a bound brings that bound in by one rank.
  template <class D>
  HWY_INLINE Real<D> without_each(const D& draw, std::span<Cell<D>> out) const {
    using R = Real<D>;
    const auto order = order_of(x_, draw);
    const R rest = draw.size - 1.0;
    const R moved = whole_share(share_, rest);
    const R low = order[moved];
    const R high = order[rest - moved];
    const R sum = sum_above(draw, low, high);
    const R without_low = sum + moved * (order[moved + 1.0] - low);
    const R without_high = sum - (high - low) - moved * (high - order[rest - moved - 1.0]);
    for (size_t i = 0; i < out.size(); ++i) {
      const double value = x_.sorted().values[i];
      const R left = choose(value <= low, without_low,
                            choose(high <= value, without_high, sum - (value - low)));
      out[x_.ranking().order[i]] = low + left / rest;
    }
    return of(draw);
  }

  Kind kind() const override { return Kind::stepwise; }

 private:
  template <class D>
  HWY_INLINE Real<D> sum_above(const D& draw, const Real<D>& low, const Real<D>& high) const {
    const std::vector<Row>& order = x_.ranking().order;
    const std::vector<double>& sorted = x_.sorted().values;
    Real<D> sum = 0;
    for (size_t i = 0; i < order.size(); ++i)
      sum += draw.weights[order[i]] * (min(max(sorted[i], low), high) - low);
    return sum;
  }

  const Variable& x_;
  double share_;
};

std::unique_ptr<Leaf> make_leaf(const Arguments& of) {
  return std::make_unique<WinsorisedMean>(of.x, of.parameter);
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(make_leaf);

namespace aggregates {

Term winsorised_mean(Part& part, const Arguments& of) {
  return part.add(HWY_DYNAMIC_DISPATCH(make_leaf)(of)) * of.x.sorted().unit;
}

}  // namespace aggregates
}  // namespace restrap
#endif
