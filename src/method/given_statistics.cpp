#include "restrap/internal/given_statistics.hpp"

#include <algorithm>
#include <cmath>

#include "design/permutations/index_draws.hpp"
#include "engine/routes/observed.hpp"
#include "inference/p_values.hpp"
#include "method/bootstrap/bootstrap.hpp"
#include "method/policy/comparison.hpp"

namespace restrap {

Indices bootstrap_indices(size_t size, uint64_t seed, size_t sample, uint64_t first) {
  return {std::bind_front(&BootstrapIndices::next,
                          BootstrapIndices(size, Key(seed).child(sample), first))};
}

Indices permutation_indices(int moves, std::span<const size_t> sizes, uint64_t seed, double most) {
  const PermutationIndices all(static_cast<PermutationIndices::Moves>(moves), sizes, Key(seed),
                               most);
  return {std::bind_front(&PermutationIndices::next, all), all.arrangements(), all.is_exact()};
}

std::pair<std::vector<double>, double> bootstrap_formula(
    const std::string& formula, std::span<const double> values, uint64_t seed, size_t count,
    bool wants_acceleration, std::function<void(double)> show_progress) {
  Progress progress(std::move(show_progress), {});
  const Definition definition{Statistic(formula)};
  const std::vector columns(definition.arguments().size(), Values(values));
  Bootstrap bootstrap(plan_for(definition, {columns, Design(values.size())}), Key(seed), count,
                      {0, progress});
  return {count > 0 ? bootstrap.replicates().values : std::vector<double>(),
          wants_acceleration ? bootstrap.acceleration() : 0};
}

GivenInterval interval_from(std::string_view method, std::span<const double> replicates,
                            double estimate, double acceleration, double level, int alternative,
                            double epsilon) {
  const Confidence confidence{level, static_cast<Alternative>(alternative)};
  const auto distribution =
      std::make_shared<const Distribution>(std::vector(replicates.begin(), replicates.end()));
  const auto sorted = distribution->sorted();
  // So few can be left out: whatever they were, they move an end's level by at most 0.001.
  bool is_defined = distribution->undefined() * 1000 <= replicates.size();
  const bool has_spread =
      is_defined && sorted.size() > 1 && std::isfinite(sorted.front() - sorted.back());
  const double error = has_spread ? moments_of(sorted).deviation : kNaN;

  Limits limits =
      method == "basic" ? basic_limits(distribution, estimate) : percentile_limits(distribution);
  if (method == "bca" && is_defined) {
    const double tolerance = tie_tolerance(estimate, error) + 2 * epsilon * std::abs(estimate);
    const double below = distribution->share_below(estimate, tolerance);
    is_defined = below > 0 && below < 1 && sorted.back() - sorted.front() > tolerance;
    limits = bca_limits(distribution, below, acceleration);
  }
  if (!is_defined) limits = [](double) { return Limit{kNaN}; };
  return {confidence.low(limits).value, confidence.high(limits).value, error, is_defined};
}

double acceleration_from(const std::vector<std::span<const double>>& values_without,
                         double estimate, double epsilon) {
  LeaveOneOut left_out{{}, 4 * epsilon * std::abs(estimate)};
  for (const auto values : values_without) {
    std::vector<double>& changes = left_out.strata.emplace_back().changes;
    for (const double value : values) changes.push_back(value - estimate);
  }
  return jackknife_of(std::move(left_out)).acceleration;
}

double relative_rounding(std::span<const double> values, double epsilon) {
  constexpr double kMost = 1e-4;
  double low = kInfinity;
  double high = -kInfinity;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double remoteness =
      high > low ? std::max({1.0, high / (high - low), low / (low - high)}) : 1;
  return std::min(kMost, 16 * std::sqrt(values.size()) * remoteness * epsilon);
}

double p_value_from(std::span<const double> null, double observed, bool is_exact, int alternative,
                    double epsilon, double rounding) {
  if (std::isnan(observed)) return kNaN;
  std::vector<double> finite(null.begin(), null.end());
  std::erase_if(finite, [](double value) { return !std::isfinite(value); });
  const Distribution usual(std::move(finite));
  const double spread = usual.size() > 0 ? usual.quantile(0.9) - usual.quantile(0.1) : 0;
  const double own = std::isfinite(observed) ? std::abs(observed) : 0;
  Tails tails;
  tails.add({observed, -observed, 100 * epsilon * own + rounding * spread}, null);
  return (is_exact ? PValues::exact(tails) : PValues::sampled(tails))
      .p(static_cast<Alternative>(alternative), true);
}

}  // namespace restrap
