// Highway includes this once for each instruction set, so its guard toggles.
#if defined(RESTRAP_STATISTIC_RANKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RESTRAP_STATISTIC_RANKS_INL
#undef RESTRAP_STATISTIC_RANKS_INL
#else
#define RESTRAP_STATISTIC_RANKS_INL
#endif

#include "statistic/leaves/ranks.hpp"
#include "statistic/leaves/scan-inl.hpp"

// Order statistics of eight resamples at once. An order is anything with a size() and a value for
// each rank, as ObservedOrder and OrderWithout are for one resample.
HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {

class WideOrder {
 public:
  WideOrder(const Variable& variable, const WideDraw& draw)
      : sorted_(variable.sorted().values),
        order_(variable.ranking().order),
        draw_(draw),
        stride_(1 + order_.size() / 4096),
        before_(draw, (order_.size() + stride_ - 1) / stride_) {
    Pack passed = 0;
    for (size_t mark = 0, place = 0; mark < before_.size(); ++mark) {
      before_[mark] = passed;
      for (const size_t end = std::min(place + stride_, order_.size()); place < end; ++place) {
        passed += draw.weights[order_[place]];
      }
    }
  }

  HWY_INLINE Pack size() const { return draw_.size; }

  /// Ranks past either end get the value at that end.
  HWY_INLINE Pack operator[](const Pack& rank) const {
    constexpr size_t kMostScanned = 40;
    const Pack inside = max(min(rank, size() - 1.0), 0.0) + 0.5;
    if (sorted_.size() > kMostScanned) return search(inside);
    Pack value = sorted_[0];
    for (size_t place = 1; place < sorted_.size(); ++place) {
      value = choose(before_[place] <= inside, sorted_[place], value);
    }
    return value;
  }

 private:
  HWY_INLINE Pack search(const Wide& ranks) const {
    std::array<size_t, kWide> marks{};
    for (size_t left = before_.size(); left > 1; left -= left / 2) {
      for (size_t lane = 0; lane < kWide; ++lane) {
        marks[lane] += left / 2 * (before_[marks[lane] + left / 2][lane] <= ranks[lane] ? 1 : 0);
      }
    }
    Wide values;
    for (size_t lane = 0; lane < kWide; ++lane) {
      size_t place = marks[lane] * stride_;
      const size_t last = std::min(place + stride_, order_.size()) - 1;
      for (double passed = before_[marks[lane]][lane]; place < last; ++place) {
        passed += draw_.weights[order_[place]][lane];
        if (passed > ranks[lane]) break;
      }
      values[lane] = sorted_[place];
    }
    return values;
  }

  std::span<const double> sorted_;
  std::span<const Row> order_;
  const WideDraw& draw_;
  size_t stride_;
  Scratch<Wide> before_;  ///< the weight before every stride-th place
};

HWY_INLINE WideOrder order_of(const Variable& x, const WideDraw& draw) { return {x, draw}; }
HWY_INLINE ObservedOrder order_of(const Variable& x, const Draw& draw) { return {x, draw}; }

/// QuantilePosition, for a double or a Pack.
template <class R>
struct Position {
  HWY_INLINE Position(double probability, const R& n)
      : rank(floor(probability * (n - 1.0))), fraction(probability * (n - 1.0) - rank) {}

  HWY_INLINE R between(const R& below, const R& above) const {
    return choose(fraction > 0.0 && below < above, below + fraction * (above - below), below);
  }

  HWY_INLINE R without(const R& removed, const std::array<R, 3>& near) const {
    return between(choose(removed <= near[0], near[1], near[0]),
                   choose(removed <= near[1], near[2], near[1]));
  }

  R rank;
  R fraction;
};

template <class Order>
HWY_INLINE auto quantile_in(const Order& order, double probability) {
  const Position at(probability, order.size());
  const auto below = order[at.rank];
  return any(at.fraction > 0.0) ? at.between(below, order[at.rank + 1.0]) : below;
}

}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
