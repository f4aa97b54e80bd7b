#include "statistic/aggregate.hpp"
#include "statistic/leaves/ranks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/aggregates/mad.cpp"
#include <hwy/foreach_target.h>

#include "statistic/leaves/ranks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// So many order statistics of the distances from `centre`, from `rank` on. The nearest rank + 1
// values are consecutive, and bisection finds the first of them.
template <size_t kCount, class Order, class R>
HWY_INLINE std::array<R, kCount> distances(const Order& order, const R& centre, const R& rank) {
  R first = 0;
  for (R last = order.size() - rank - 1.0; any(first < last);) {
    const R middle = floor((first + last) * 0.5);
    const R is_early =
        choose(centre - order[middle] > order[middle + rank + 1.0] - centre, 1.0, 0.0);
    first = choose(is_early > 0.0 && first < last, middle + 1.0, first);
    last = choose(is_early > 0.0, last, middle);
  }
  R end = first + rank + 1.0;
  std::array<R, kCount> near;
  near[0] = max(centre - order[first], order[end - 1.0] - centre);
  for (size_t i = 1; i < kCount; ++i) {
    const R down = choose(first > 0.0, centre - order[max(first - 1.0, 0.0)], kInfinity);
    const R up = choose(end < order.size(), order[end] - centre, kInfinity);
    near[i] = min(down, up);
    first = choose(down < up, first - 1.0, first);
    end = choose(down < up, end, end + 1.0);
  }
  return near;
}

template <class Order>
HWY_INLINE auto median_distance(const Order& order) {
  const Position middle(0.5, order.size());
  const auto near = distances<2>(order, quantile_in(order, 0.5), middle.rank);
  return middle.between(near[0], near[1]);
}

// The median distance from the median, with no factor for normal data.
class MedianDeviation final : public ScanLeaf<MedianDeviation> {
 public:
  explicit MedianDeviation(const Variable& x) : x_(x) {}

  template <class D>
  HWY_INLINE Real<D> of(const D& draw) const {
    return median_distance(order_of(x_, draw));
  }

  // Removing a row moves the median to one of three places.
  template <class D>
  HWY_INLINE Real<D> without_each(const D& draw, std::span<Cell<D>> out) const {
    using R = Real<D>;
    const auto order = order_of(x_, draw);
    const Position<R> middle(0.5, draw.size - 1.0);
    const std::array<R, 3> near = {order[middle.rank], order[middle.rank + 1.0],
                                   order[middle.rank + 2.0]};
    const std::array<R, 3> removed = {near[0], near[1], kInfinity};
    for (size_t side = 3; side-- > 0;) {
      const R centre = middle.without(removed[side], near);
      const auto nearest = distances<3>(order, centre, middle.rank);
      for (size_t i = 0; i < out.size(); ++i) {
        const double value = x_.sorted().values[i];
        if (!any(value <= removed[side])) break;
        Cell<D>& own = out[x_.ranking().order[i]];
        own = choose(value <= removed[side], middle.without(abs(value - centre), nearest), own);
      }
    }
    return median_distance(order);
  }

  bool without_each_cluster(const Draw& observed, std::span<double> out) const override {
    OrderWithout rest(x_, observed);
    for (size_t unit = 0; unit < out.size(); ++unit) {
      rest.leave_out(observed.design->clusters[unit]);
      out[unit] = rest.size() > 0 ? median_distance(rest) : kNaN;
    }
    return true;
  }

  Kind kind() const override { return Kind::stepwise; }

 private:
  const Variable& x_;
};

std::unique_ptr<Leaf> make_leaf(const Variable& x) { return std::make_unique<MedianDeviation>(x); }

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(make_leaf);

namespace aggregates {

Term mad(Part& part, const Arguments& of) {
  return part.add(HWY_DYNAMIC_DISPATCH(make_leaf)(of.x)) * of.x.sorted().unit;
}

}  // namespace aggregates
}  // namespace restrap
#endif
