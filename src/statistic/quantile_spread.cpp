#include "statistic/quantile_spread.hpp"

#include "random/probability.hpp"
#include "support/fail.hpp"

namespace restrap {

// With k = rank + 1, the resample's k-th value is at most the data's j-th with the chance that
// Binomial(n, j/n) reaches k; it exceeds the chance for the (k + 1)-th by that of exactly k.
QuantileSpread::QuantileSpread(double probability, double n) {
  if (n > 1e9) {
    fail(
        "A quantile's exact standard error is limited to 1e9 observations, and there are {:.3g}. "
        "Use --interval auto, percentile or bca.",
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

// For Q = (1 - g) A + g B, E Q² = (1 - g) E A² + g E B² - g (1 - g) E (B - A)². B - A is the sum of
// the steps that lie between them, and two steps i < j both do with j's chance times (i/j)^k.
double QuantileSpread::variance(std::span<const double> window) const {
  double mean = 0;
  double mean_square = 0;
  double gap_square = 0;
  double earlier_steps = 0;
  for (size_t i = 0; i < cells_.size(); ++i) {
    const double value = window[i] - window[lead_];
    mean += cells_[i].chance * value;
    mean_square += cells_[i].chance * value * value;
    const double step = i + 1 < cells_.size() ? window[i + 1] - window[i] : 0;
    earlier_steps *= cells_[i].decay;
    gap_square += cells_[i].gap_chance * step * (step + 2 * earlier_steps);
    earlier_steps += step;
  }
  return std::max(0.0, mean_square - fraction_ * (1 - fraction_) * gap_square - mean * mean);
}

}  // namespace restrap
