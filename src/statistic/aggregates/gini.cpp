#include "statistic/aggregate.hpp"
#include "statistic/leaves/ranks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/aggregates/gini.cpp"
#include <hwy/foreach_target.h>

#include "statistic/leaves/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// The sum of |a - b| over all pairs of rows.
class PairDistances final : public Leaf {
 public:
  explicit PairDistances(const Variable& x)
      : x_(x), order_(x.ranking().order), rising_(x.centred().values.at_rows(order_)) {}

  double value(const Draw& draw) const override { return of(draw); }

  bool influence(const Draw& draw, std::span<double> out) const override {
    distances_of_each(draw, out);
    return true;
  }

  bool side_by_side(const WideDraw& draw, Wide& values, std::span<Wide> influence) const override {
    if (influence.empty()) {
      values = of(draw);
    } else {
      values = distances_of_each(draw, influence);
    }
    return true;
  }

  bool without_each_row(const Draw& draw, std::span<double> out) const override {
    const double whole = distances_of_each(draw, out);
    for (double& own : out) own = excess(whole, own);
    return true;
  }

  // The pairs within a cluster are taken away twice, and so are put back once.
  bool without_each_cluster(const Draw& observed, std::span<double> out) const override {
    std::vector<double> own(order_.size());
    const double whole = distances_of_each(observed, std::span(own));
    add_up_clusters(*observed.design, own);
    OrderWithout rest(x_, observed);
    for (size_t unit = 0; unit < out.size(); ++unit) {
      rest.leave_out(observed.design->clusters[unit]);
      double within = 0;
      double below = 0;
      double previous = 0;
      for (const auto& [place, weight] : rest.removed()) {
        within += (rising_[place] - previous) * below * (observed.size - rest.size() - below);
        previous = rising_[place];
        below += weight;
      }
      out[unit] = excess(whole + within, own[unit]);
    }
    return true;
  }

 private:
  template <class D>
  HWY_INLINE Real<D> of(const D& draw) const {
    Real<D> from_lowest = 0;
    return add_up_steps(draw, from_lowest);
  }

  // Each step between neighbours is crossed by every pair with a row on each side of it.
  template <class D>
  HWY_INLINE Real<D> add_up_steps(const D& draw, Real<D>& from_lowest) const {
    const Real<D> size = draw.size;
    Real<D> below = 0;
    Real<D> sum = 0;
    for (size_t i = 0; i + 1 < order_.size(); ++i) {
      below += draw.weights[order_[i]];
      const Real<D> crossings = (rising_[i + 1] - rising_[i]) * (size - below);
      from_lowest += crossings;
      sum += crossings * below;
    }
    return sum;
  }

  // Gives each row the sum of its distances to all the others, and returns the value.
  template <class D>
  HWY_INLINE Real<D> distances_of_each(const D& draw, std::span<Cell<D>> out) const {
    Real<D> distance = 0;
    const Real<D> whole = add_up_steps(draw, distance);
    Real<D> balance = 0.0 - draw.size;
    for (size_t i = 0; i < order_.size(); ++i) {
      if (i > 0) distance += (rising_[i] - rising_[i - 1]) * balance;
      out[order_[i]] = distance;
      balance += 2.0 * draw.weights[order_[i]];
    }
    return whole;
  }

  const Variable& x_;
  const std::vector<Row>& order_;
  Values rising_;
};

std::unique_ptr<Leaf> make_leaf(const Variable& x) { return std::make_unique<PairDistances>(x); }

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(make_leaf);

namespace aggregates {

Term gini(Part& part, const Arguments& of) {
  const Term distances = part.add(HWY_DYNAMIC_DISPATCH(make_leaf)(of.x)) / of.x.centred().divisor;
  const Term n = part.count();
  return distances / (n * n) / mean(part, of);
}

}  // namespace aggregates
}  // namespace restrap
#endif
