#include "statistic/quantile_leaf.hpp"

#include <numeric>

#include "kernel/arithmetic.hpp"
#include "kernel/reductions.hpp"

namespace restrap {
namespace {

// Resamples of clusters vary in size. Five leading bits are enough to tell how wide a window
// should be, and keep the number of tables small.
double coarse(double size) {
  const double step = std::ldexp(1, std::max(0, std::ilogb(size) - 4));
  return std::round(size / step) * step;
}

}  // namespace

const QuantileSpread& QuantileLeaf::spread(double n) const {
  const std::lock_guard lock(mutex_);
  return spreads_.try_emplace(n, probability_, n).first->second;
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
  const std::vector<Row>& order = variable_.ranking().order;
  std::vector<Row> place(order.size());
  std::vector<double> reached(order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    place[order[i]] = i;
    reached[i] = (i > 0 ? reached[i - 1] : 0) + observed.weights[order[i]];
  }
  for (size_t unit = 0; unit < out.size(); ++unit) {
    const Range rows = observed.design->clusters[unit];
    const auto places = rows.of(std::span(place));
    std::ranges::sort(places);
    const auto weights = rows.of(std::span(observed.weights));
    const double left = observed.size - std::accumulate(weights.begin(), weights.end(), 0.0);
    // Each removed row at or below a rank moves that rank up among the original rows.
    const auto remaining_value = [&](double rank) {
      for (const Row removed : places) {
        const double weight = observed.weights[order[removed]];
        if (reached[removed] - weight <= rank) rank += weight;
      }
      return variable_.sorted().values[std::ranges::upper_bound(reached, rank) - reached.begin()];
    };
    const QuantilePosition position(probability_, left);
    out[unit] = left == 0
                    ? kNaN
                    : position.between(remaining_value(position.rank),
                                       remaining_value(std::min(position.rank + 1, left - 1)));
  }
  return true;
}

// A quantile's influence is a step at the quantile. Its height is set so that independent rows
// give the exact bootstrap variance, which needs no estimate of the density.
bool QuantileLeaf::influence(const Draw& draw, std::span<double> out) const {
  const QuantileSpread& exact = spread(draw.design->clustered() ? coarse(draw.size) : draw.size);
  std::vector<double> window(exact.width());
  const double rank = QuantilePosition(probability_, draw.size).rank;
  order_statistics(variable_, draw, rank - static_cast<double>(exact.lead()), window);

  std::ranges::fill(out, 0);
  add_sides(variable_.values(), window[exact.lead()] * variable_.sorted().unit, out);
  const auto sums = power_sums(out, draw.weights, 0, 1);
  const double step_variance =
      (sums[1] - square(sums[0]) / draw.size) * draw.size / (draw.size - 1);
  const double height = step_variance > 0 ? std::sqrt(exact.variance(window) / step_variance) : 0;
  for (double& value : out) value = (value - sums[0] / draw.size) * height;
  return true;
}

}  // namespace restrap
