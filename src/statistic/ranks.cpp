#include "statistic/ranks.hpp"

#include <numeric>

#include "kernel/reductions.hpp"

namespace restrap {

ObservedOrder::ObservedOrder(const Variable& variable, const Design& design)
    : sorted_(variable.sorted().values) {
  if (design.counts.empty()) return;
  const Values counts = design.counts.at_rows(variable.ranking().order);
  std::vector<double> reached(counts.size());
  std::partial_sum(counts.begin(), counts.end(), reached.begin());
  reached_ = std::move(reached);
}

void order_statistics(const Variable& variable, const Draw& draw, double first_rank,
                      std::span<double> out) {
  const std::vector<double>& sorted = variable.sorted().values;
  if (draw.is_observed && draw.design->counts.empty()) {
    const ObservedOrder observed(variable, *draw.design);
    for (double& value : out) value = observed[std::max(0.0, first_rank++)];
    return;
  }
  const std::vector<Row>& order = variable.ranking().order;
  const double* const weights = draw.weights.data();
  // Walk in from the nearer end, eight rows at a stride while the window is further off.
  const bool downwards = 2 * first_rank > draw.size;
  const auto at = [&](size_t step) { return downwards ? order.size() - 1 - step : step; };
  double to_skip =
      downwards ? draw.size - first_rank - static_cast<double>(out.size()) : first_rank;
  size_t step = 0;
  for (; step + 8 <= order.size(); step += 8) {
    const Row* rows = &order[downwards ? at(step + 7) : step];
    const auto four = [&](size_t i) {
      return (weights[rows[i]] + weights[rows[i + 1]]) +
             (weights[rows[i + 2]] + weights[rows[i + 3]]);
    };
    const double stride = four(0) + four(4);
    if (stride > to_skip) break;
    to_skip -= stride;
  }
  RankWindow window(to_skip, out);
  while (step < order.size() && window.take(sorted[at(step)], weights[order[at(step)]])) ++step;
  window.finish();
  if (downwards) std::ranges::reverse(out);
}

double quantile_of(const Variable& variable, const Draw& draw, double probability) {
  const QuantilePosition position(probability, draw.size);
  std::array<double, 2> near{};
  order_statistics(variable, draw, position.rank, near);
  return position.between(near[0], near[1]);
}

std::vector<double> level_totals(const Ranking& ranking, std::span<const double> terms) {
  std::vector<double> totals(ranking.levels);
  for (size_t row = 0; row < terms.size(); ++row) totals[ranking.level[row]] += terms[row];
  return totals;
}

std::vector<double> above_less_below(std::span<const double> totals) {
  std::vector<double> balance(totals.size());
  double running = total(totals);
  for (size_t level = 0; level < totals.size(); ++level) {
    balance[level] = running - totals[level];
    running -= 2 * totals[level];
  }
  return balance;
}

}  // namespace restrap
