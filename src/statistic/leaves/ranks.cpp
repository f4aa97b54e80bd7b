#include "statistic/leaves/ranks.hpp"

#include "base/simd/reductions.hpp"

namespace restrap {

namespace {

Values running_totals(std::span<const double> weights, std::span<const Row> order) {
  std::vector<double> reached(order.size());
  double sum = 0;
  for (size_t place = 0; place < order.size(); ++place)
    reached[place] = sum += weights[order[place]];
  return reached;
}

}  // namespace

ObservedOrder::ObservedOrder(const Variable& variable, const Design& design)
    : sorted_(variable.sorted().values), size_(design.size()) {
  if (!design.counts.empty()) reached_ = running_totals(design.counts, variable.ranking().order);
}

ObservedOrder::ObservedOrder(const Variable& variable, const Draw& draw)
    : sorted_(variable.sorted().values), size_(draw.size) {
  if (draw.is_observed && draw.design->counts.empty()) return;
  reached_ = running_totals(draw.weights, variable.ranking().order);
}

OrderWithout::OrderWithout(const Variable& variable, const Draw& observed)
    : sorted_(variable.sorted().values),
      observed_(observed),
      places_(sorted_.size()),
      before_(sorted_.size()) {
  const std::vector<Row>& order = variable.ranking().order;
  for (size_t place = 0; place < order.size(); ++place) {
    places_[order[place]] = place;
    before_[place] = size_;
    size_ += observed.weights[order[place]];
  }
}

void OrderWithout::leave_out(Range rows) {
  removed_.clear();
  size_ = observed_.size;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    removed_.push_back({places_[row], observed_.weights[row]});
    size_ -= observed_.weights[row];
  }
  std::ranges::sort(removed_, {}, &Removed::place);
}

// Each removed row at or below a rank moves that rank up among the original rows.
OrderWithout::Found OrderWithout::find(double rank) const {
  rank = std::max(0.0, std::min(rank, size_ - 1));
  for (const auto& [place, weight] : removed_) {
    if (before_[place] > rank) break;
    rank += weight;
  }
  const size_t place = observed_.design->counts.empty()
                           ? std::min(static_cast<size_t>(rank), sorted_.size() - 1)
                           : std::ranges::upper_bound(before_, rank) - before_.begin() - 1;
  return {place, rank - before_[place]};
}

Ranking ranking_within(const Ranking& ranking, Range rows) {
  const auto levels = rows.of(std::span(ranking.level));
  return ranking_of(std::vector<double>(levels.begin(), levels.end()));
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
