#include "inference/wide_hypergeometric.hpp"

#include <algorithm>
#include <cmath>

#include "base/random/probability.hpp"

namespace restrap {
namespace {

constexpr double kDeviationsKept = 45;  // past which no chance is left in a double

}  // namespace

WideHypergeometric::WideHypergeometric(std::span<const Urn> urns) : urns_(urns.size()) {
  double third = 0;
  double fourth = 0;
  for (const Urn& urn : urns) {
    const double size = urn.size();
    const double ones = urn.balls[1].copies;
    const double drawn = *urn.drawn;
    if (size == 0) continue;
    mean_ += ones * drawn / size;
    const double margins = ones * (size - ones);
    const double draws = drawn * (size - drawn);
    if (margins * draws == 0) continue;
    const double variance = margins * draws / (size * size * (size - 1));
    variance_ += variance;
    if (size > 2) third += variance * (size - 2 * ones) * (size - 2 * drawn) / (size * (size - 2));
    // From three or fewer, the count has only two values.
    fourth +=
        size <= 3
            ? variance * (1 - 6 * variance)
            : variance *
                  (size * (size + 1) - 6 * margins - 6 * draws + 6 * variance * (5 * size - 6)) /
                  ((size - 2) * (size - 3));
  }
  // Sheppard's correction: the counts are a smooth variable rounded to whole numbers.
  variance_ -= 1.0 / 12;
  skewness_ = third / std::pow(variance_, 1.5);
  kurtosis_ = fourth / square(variance_);
}

// One urn is listed in time in proportion to its width, and several to the square of it.
bool WideHypergeometric::is_accurate() const { return variance_ > (urns_ > 1 ? 1e5 : 1e8); }

double WideHypergeometric::standardised(double count) const {
  return std::clamp((count - mean_) / std::sqrt(variance_), -kDeviationsKept, kDeviationsKept);
}

double WideHypergeometric::deviate(double count) const {
  const double z = standardised(count);
  return z - skewness_ * (z * z - 1) / 6 - kurtosis_ * z * (z * z - 3) / 24 +
         square(skewness_) * z * (4 * z * z - 7) / 36;
}

// Less a constant.
double WideHypergeometric::log_chance(double count) const {
  const double z = standardised(count);
  const double slope = 1 - skewness_ * z / 3 - kurtosis_ * (z * z - 1) / 8 +
                       square(skewness_) * (12 * z * z - 7) / 36;
  return std::log(slope) - square(deviate(count)) / 2;
}

Tails WideHypergeometric::tails(double observed) const {
  const auto at_most = [&](double count) { return normal_cdf(deviate(count + 0.5)); };
  const auto at_least = [&](double count) { return normal_cdf(-deviate(count - 0.5)); };
  const double most = log_chance(observed) + kTiedChances;
  const double mode = std::round(mean_ - skewness_ * std::sqrt(variance_) / 2);
  // The count nearest to the mode, on that side, that is no more probable.
  const auto edge = [&](double side) {
    double inside = 0;
    double outside = std::ceil(kDeviationsKept * std::sqrt(variance_));
    while (outside - inside > 1) {
      const double middle = std::floor((inside + outside) / 2);
      (log_chance(mode + side * middle) <= most ? outside : inside) = middle;
    }
    return mode + side * outside;
  };
  const double either = log_chance(mode) <= most ? 1 : at_most(edge(-1)) + at_least(edge(1));
  return {at_most(observed), at_least(observed), either, 1};
}

Lattice WideHypergeometric::outline() const {
  constexpr int kStepsEachSide = 1000;
  const double step = std::sqrt(variance_) / 200;
  Lattice lattice{mean_ - kStepsEachSide * step, step, {}};
  for (size_t index = 0; index <= size_t{2} * kStepsEachSide; ++index) {
    lattice.chances.push_back(normal_cdf(deviate(lattice.value(index) + step / 2)) -
                              normal_cdf(deviate(lattice.value(index) - step / 2)));
  }
  return lattice;
}

}  // namespace restrap
