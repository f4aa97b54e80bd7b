#include "inference/p_values.hpp"

#include <cmath>
#include <limits>

#include "base/simd/sort.hpp"
#include "base/simd/tails.hpp"

namespace restrap {
namespace {

// The places of the p-values that exist, from the smallest up.
std::vector<Row> rising_order(std::span<const double> p) {
  std::vector<double> keys(p.begin(), p.end());
  std::ranges::replace_if(
      keys, [](double x) { return std::isnan(x); }, kInfinity);
  std::vector<Row> order = sorting_order(keys);
  std::erase_if(order, [&](Row place) { return std::isnan(p[place]); });
  return order;
}

// The largest tail chance at which `excludes` is still false, found on the logit scale.
template <class Excludes>
double crossing(Excludes excludes) {
  constexpr double kReach = 34;  // 1 - p is still not 1
  const auto chance = [](double logit) { return 1 / (1 + std::exp(-logit)); };
  if (!excludes(chance(kReach))) return 1;
  double low = -kReach;
  double high = kReach;
  for (int step = 0; step < 46; ++step) {
    const double middle =
        (low + high) / 2 + 1e-14;  // never exactly a half, where limits change side
    (excludes(chance(middle)) ? high : low) = middle;
  }
  return chance(high);
}

}  // namespace

void Tails::add(const Observed& observed, double outcome, double weight) {
  less += outcome <= observed.value + observed.tolerance ? weight : 0;
  greater += outcome >= observed.value - observed.tolerance ? weight : 0;
  either += outcome <= observed.lower() || outcome >= observed.upper() ? weight : 0;
  all += std::isnan(outcome) ? 0 : weight;
}

void Tails::add(const Observed& observed, std::span<const double> outcomes) {
  const auto [at_most, at_least, outside, defined] =
      count_beyond(outcomes, observed.value + observed.tolerance,
                   observed.value - observed.tolerance, observed.lower(), observed.upper());
  add({at_most, at_least, outside, defined});
}

void Tails::add(const Tails& other) {
  less += other.less;
  greater += other.greater;
  either += other.either;
  all += other.all;
}

PValues PValues::exact(const Tails& tails, double count) {
  const auto share = [&](double weight) {
    const double p = std::clamp(weight / tails.all, std::numeric_limits<double>::min(), 1.0);
    return count < 1e12 ? std::round(p * count) / count : p;
  };
  return {share(tails.less), share(tails.greater), share(tails.either)};
}

PValues PValues::sampled(const Tails& tails) {
  const auto share = [&](double hits) { return (hits + 1) / (tails.all + 1); };
  return {share(tails.less), share(tails.greater), share(tails.either), tails.all};
}

double PValues::p(Alternative alternative, bool doubled) const {
  if (alternative != Alternative::two_sided)
    return alternative == Alternative::less ? less : greater;
  return doubled ? std::min(2 * std::min(less, greater), 1.0) : absolute;
}

double PValues::error(Alternative alternative, bool doubled) const {
  if (resamples == 0) return 0;
  const double factor = doubled && alternative == Alternative::two_sided ? 2 : 1;
  const double share = p(alternative, doubled) / factor;
  return factor * std::sqrt(share * (1 - share) / resamples);
}

PValues invert_limits(const Limits& limits, double null, size_t resamples) {
  PValues found{crossing([&](double tail) { return limits(1 - tail).value < null; }),
                crossing([&](double tail) { return limits(tail).value > null; })};
  if (std::isfinite(limits(0.4).support) || std::isfinite(limits(0.6).support) ||
      limits(0.4).error > 0) {
    found.resamples = static_cast<double>(resamples);
    for (double* p : {&found.less, &found.greater})
      *p = (*p * found.resamples + 1) / (found.resamples + 1);
  }
  return found;
}

std::vector<double> benjamini_hochberg(std::span<const double> p) {
  const std::vector<Row> order = rising_order(p);
  std::vector<double> q(p.size(), kNaN);
  double least = 1;
  for (size_t rank = order.size(); rank > 0; --rank) {
    least = std::min(
        least, p[order[rank - 1]] * static_cast<double>(order.size()) / static_cast<double>(rank));
    q[order[rank - 1]] = least;
  }
  return q;
}

std::vector<double> holm(std::span<const double> p) {
  const std::vector<Row> order = rising_order(p);
  std::vector<double> adjusted(p.size(), kNaN);
  double most = 0;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    most = std::max(most, p[order[rank]] * static_cast<double>(order.size() - rank));
    adjusted[order[rank]] = std::min(1.0, most);
  }
  return adjusted;
}

}  // namespace restrap
