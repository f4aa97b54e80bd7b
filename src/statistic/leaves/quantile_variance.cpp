#include "statistic/leaves/quantile_variance.hpp"

#include <map>

#include "base/random/probability.hpp"
#include "restrap/internal/fail.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistic/leaves/quantile_variance.cpp"
#include <hwy/foreach_target.h>

#include "base/simd/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

using Cells = std::span<const QuantileVariance::Cell>;

// For Q = (1 - g) A + g B, E Q² = (1 - g) E A² + g E B² - g (1 - g) E (B - A)². B - A is the sum of
// the steps that lie between them, and two steps i < j both do with j's chance times (i/j)^k.
template <class R, class Value>
HWY_INLINE R variance(Cells cells, size_t lead, double fraction, const Value* window) {
  const R centre = window[lead];
  R mean = 0, mean_square = 0, gap_square = 0, earlier_steps = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const R value = window[i] - centre;
    mean += cells[i].chance * value;
    mean_square += cells[i].chance * value * value;
    const R step = window[std::min(i + 1, cells.size() - 1)] - R(window[i]);
    earlier_steps = earlier_steps * cells[i].decay;
    gap_square += cells[i].gap_chance * step * (step + 2.0 * earlier_steps);
    earlier_steps += step;
  }
  return max(0.0, mean_square - fraction * (1 - fraction) * gap_square - mean * mean);
}

double of_one(Cells cells, size_t lead, double fraction, const double* window) {
  return variance<double>(cells, lead, fraction, window);
}

void of_eight(Cells cells, size_t lead, double fraction, const Wide* window, Wide& out) {
  out = variance<Pack>(cells, lead, fraction, window);
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(of_one);
HWY_EXPORT(of_eight);

// With k = rank + 1, the resample's k-th value is at most the data's j-th with the chance that
// Binomial(n, j/n) reaches k; it exceeds the chance for the (k + 1)-th by that of exactly k.
QuantileVariance::QuantileVariance(double probability, double n) {
  if (n > 1e9) {
    fail(
        "A quantile's exact standard error is limited to 1e9 observations, and there are {:.3g}. "
        "Use ⟦interval=auto⟧, percentile or bca.",
        n);
  }
  const QuantilePosition position(probability, n);
  fraction_ = position.fraction;
  const double k = position.rank + 1;
  const double reach = std::ceil(9 * std::sqrt(n * probability * (1 - probability))) + 40;
  lead_ = static_cast<size_t>(std::min(reach, position.rank));
  const auto width = lead_ + 1 + static_cast<size_t>(std::min(reach, n - k));
  double chance_so_far = 0;
  for (size_t i = 0; i < width; ++i) {
    const double j = k - static_cast<double>(lead_) + static_cast<double>(i);
    const double exactly_k = fraction_ > 0 ? binomial_chance(k, n, j / n) : 0;
    const double at_most = beta_cdf(j / n, k, n - k + 1) - fraction_ * exactly_k;
    cells_.push_back({at_most - chance_so_far, exactly_k, std::exp(k * std::log1p(-1 / j))});
    chance_so_far = at_most;
  }
}

std::shared_ptr<const QuantileVariance> QuantileVariance::shared(double probability, double n) {
  constexpr size_t kMostKept = 32;
  thread_local std::map<std::pair<double, double>, std::shared_ptr<const QuantileVariance>> recent;
  if (recent.size() > kMostKept) recent.clear();
  auto& spread = recent[{probability, n}];
  if (!spread) spread = std::make_shared<const QuantileVariance>(probability, n);
  return spread;
}

double QuantileVariance::variance(std::span<const double> window) const {
  return HWY_DYNAMIC_DISPATCH(of_one)(cells_, lead_, fraction_, window.data());
}

void QuantileVariance::variances(std::span<const Wide> window, Wide& out) const {
  HWY_DYNAMIC_DISPATCH(of_eight)(cells_, lead_, fraction_, window.data(), out);
}

}  // namespace restrap
#endif
