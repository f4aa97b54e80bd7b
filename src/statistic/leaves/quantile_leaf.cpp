#include "statistic/leaves/quantile_leaf.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/leaves/quantile_leaf.cpp"
#include <hwy/foreach_target.h>

#include "statistic/leaves/ranks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// Each row is written at its first rank, where a later row replaces it unless it was drawn. The
// ranks between take the value before them.
void fill_window(const Variable& variable, const WideDraw& draw, double first_rank,
                 std::span<Wide> window_and_spare) {
  const std::vector<Row>& order = variable.ranking().order;
  const auto width = static_cast<double>(window_and_spare.size() - 1);
  for (Wide& value : window_and_spare) value = Pack(-kInfinity);
  Pack passed = -first_rank;
  for (size_t place = 0; place < order.size() && any(passed < width); ++place) {
    const Wide slots = min(max(passed, 0.0), width);
    passed += draw.weights[order[place]];
    if (!any(passed > 0.0)) continue;
    const double value = variable.sorted().values[place];
    for (size_t lane = 0; lane < kWide; ++lane) {
      window_and_spare[static_cast<int64_t>(slots[lane])][lane] = value;
    }
  }
  Pack reached = -kInfinity;
  for (Wide& value : window_and_spare) value = reached = max(reached, value);
}

// A quantile's influence is a step at the quantile. Its height is set so that independent rows
// give the exact bootstrap variance, which needs no estimate of the density.
template <class D>
HWY_INLINE void step_influence(const Variable& variable, const D& draw, const Real<D>& at,
                               const Real<D>& variance, std::span<Cell<D>> out) {
  using R = Real<D>;
  const Values& values = variable.values();
  const R edge = at * variable.sorted().unit;
  R above = 0;
  R below = 0;
  for (size_t row = 0; row < out.size(); ++row) {
    const R weight = draw.weights[row];
    above += choose(values[row] > edge, weight, 0.0);
    below += choose(values[row] < edge, weight, 0.0);
  }
  const R mean = (above - below) / draw.size;
  const R step_variance = (above + below - mean * (above - below)) * draw.size / (draw.size - 1.0);
  const R height = choose(step_variance > 0.0, sqrt(variance / step_variance), 0.0);
  for (size_t row = 0; row < out.size(); ++row) {
    const R side = choose(values[row] > edge, 1.0, choose(values[row] < edge, R(-1), 0.0));
    out[row] = (side - mean) * height;
  }
}

void of_one(const Variable& variable, const Draw& draw, double at, double variance,
            std::span<double> out) {
  step_influence(variable, draw, at, variance, out);
}

void of_eight(const QuantileLeaf& leaf, const WideDraw& draw, Wide& values,
              std::span<Wide> influence) {
  if (influence.empty()) {
    values = quantile_in(WideOrder(leaf.variable(), draw), leaf.probability());
    return;
  }
  const QuantileVariance& exact = leaf.variance_at(draw.size[0]);
  const Position<Pack> at(leaf.probability(), draw.size);
  Scratch<Wide> window(draw, exact.width() + 1);
  fill_window(leaf.variable(), draw, Wide(at.rank)[0] - static_cast<double>(exact.lead()), window);
  values = at.between(window[exact.lead()], window[exact.lead() + 1]);
  Wide variances;
  exact.variances(window, variances);
  step_influence(leaf.variable(), draw, window[exact.lead()], variances, influence);
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(of_one);
HWY_EXPORT(of_eight);

namespace {

// Resamples of clusters vary in size. Five leading bits are enough to tell how wide a window
// should be, and keep the number of tables small.
double coarse(double size) {
  const double step = std::ldexp(1, std::max(0, std::ilogb(size) - 4));
  return std::round(size / step) * step;
}

}  // namespace

const QuantileVariance& QuantileLeaf::variance_at(double n) const {
  const std::lock_guard lock(mutex_);
  auto& spread = variances_[n];
  if (!spread) spread = QuantileVariance::shared(probability_, n);
  return *spread;
}

double QuantileLeaf::value(const Draw& draw) const {
  return quantile_of(variable_, draw, probability_);
}

bool QuantileLeaf::without_each_row(const Draw& draw, std::span<double> out) const {
  if (draw.size < 2) return false;
  const QuantilePosition position(probability_, draw.size - 1);
  std::array<double, 3> near{};
  order_statistics(variable_, draw, position.rank, near);
  const double scale = 1 / variable_.sorted().unit;
  for (size_t row = 0; row < out.size(); ++row) {
    out[row] = position.without(variable_.values()[row] * scale, near);
  }
  return true;
}

bool QuantileLeaf::without_each_cluster(const Draw& observed, std::span<double> out) const {
  OrderWithout rest(variable_, observed);
  for (size_t unit = 0; unit < out.size(); ++unit) {
    rest.leave_out(observed.design->clusters[unit]);
    const QuantilePosition at(probability_, rest.size());
    out[unit] = rest.size() > 0 ? at.between(rest[at.rank], rest[at.rank + 1]) : kNaN;
  }
  return true;
}

bool QuantileLeaf::influence(const Draw& draw, std::span<double> out) const {
  const QuantileVariance& exact =
      variance_at(draw.design->clustered() ? coarse(draw.size) : draw.size);
  std::vector<double> window(exact.width());
  const double rank = QuantilePosition(probability_, draw.size).rank;
  order_statistics(variable_, draw, rank - static_cast<double>(exact.lead()), window);
  HWY_DYNAMIC_DISPATCH(of_one)(variable_, draw, window[exact.lead()], exact.variance(window), out);
  return true;
}

bool QuantileLeaf::side_by_side(const WideDraw& draw, Wide& values,
                                std::span<Wide> influence) const {
  const auto [fewest, most] = std::ranges::minmax(draw.size.lanes);
  if (!influence.empty() && (draw.design->clustered() || fewest < most || fewest < 2)) return false;
  HWY_DYNAMIC_DISPATCH(of_eight)(*this, draw, values, influence);
  return true;
}

}  // namespace restrap
#endif
