#include "inference/serial.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/simd/arithmetic.hpp"
#include "base/simd/reductions.hpp"

namespace restrap {
namespace {

constexpr size_t kFewestPoints = 20;

double lagged_sum(std::span<const double> series, size_t lag) {
  return lag < series.size() ? dot(series.first(series.size() - lag), series.subspan(lag)) : 0;
}

// The products of neighbours are judged against their own spread, so that heavy tails and rare
// events raise no false alarm. A correlation below 0.05 adds under 5% to a standard error.
bool neighbours_agree(std::span<const double> series, double errors) {
  const double sum = lagged_sum(series, 1);
  if (sum < 0.05 * lagged_sum(series, 0) || sum <= 0) return false;
  std::vector<double> products(series.size() - 1);
  apply(Op::multiply, series.data(), &series[1], products.data(), products.size());
  return sum > errors * std::sqrt(dot(products, products));
}

std::vector<double> sums_of_four(std::span<const double> series) {
  std::vector<double> sums(series.size() / 4);
  for (size_t i = 0; i < sums.size(); ++i) {
    sums[i] = (series[4 * i] + series[4 * i + 1]) + (series[4 * i + 2] + series[4 * i + 3]);
  }
  return sums;
}

// A step or a trend keeps a quarter of its correlation over a good share of the series.
bool lasts(std::span<const double> series) {
  const double faded = lagged_sum(series, 1) / 4;
  for (size_t lag = 2; lag <= std::max<size_t>(3, series.size() / 12); ++lag) {
    if (lagged_sum(series, lag) < faded) return false;
  }
  return true;
}

}  // namespace

// Looks at ever coarser sums as well, where weak but long dependence shows.
Dependence find_dependence(std::span<const double> series, double errors) {
  constexpr size_t kCoarse = 512;
  Dependence found = Dependence::none;
  std::vector<double> coarser;
  for (; series.size() >= kFewestPoints; series = coarser = sums_of_four(series)) {
    if (!neighbours_agree(series, errors)) continue;
    if (series.size() <= kCoarse && lasts(series)) return Dependence::lasting;
    found = Dependence::fading;
  }
  return found;
}

double autocorrelation(std::span<const double> series, size_t lag) {
  return lagged_sum(series, lag) / lagged_sum(series, 0);
}

double optimal_block_length(std::span<const double> series, Blocks::Kind kind) {
  const auto n = static_cast<double>(series.size());
  std::vector<double> sums = {lagged_sum(series, 0)};
  const auto correlation = [&](size_t lag) {
    while (sums.size() <= lag) sums.push_back(lagged_sum(series, sums.size()));
    return sums[lag] / sums[0];
  };
  if (sums[0] == 0) return 1;

  // The window is twice the last lag before a run of negligible correlations.
  const auto run = static_cast<size_t>(std::max(5.0, std::log10(n)));
  const size_t widest = static_cast<size_t>(std::ceil(std::sqrt(n))) + run;
  const double negligible = 2 * std::sqrt(std::log10(n) / n);
  size_t last = 0;
  for (size_t lag = 1; lag <= last + run && 2 * last < widest; ++lag) {
    if (std::abs(correlation(lag)) >= negligible) last = lag;
  }
  const size_t window = std::min(2 * std::max<size_t>(last, 1), widest);

  double spectrum = 1;
  double curvature = 0;
  for (size_t lag = 1; lag < window; ++lag) {
    const double flat_top =
        std::min(1.0, 2 * (1 - static_cast<double>(lag) / static_cast<double>(window)));
    spectrum += 2 * flat_top * correlation(lag);
    curvature += 2 * flat_top * static_cast<double>(lag) * correlation(lag);
  }
  const double variance = (kind == Blocks::Kind::stationary ? 2 : 4.0 / 3) * square(spectrum);
  const double length = std::cbrt(2 * square(curvature) / variance * n);
  return std::max(1.0, std::min(length, std::ceil(std::min(3 * std::sqrt(n), n / 3))));
}

}  // namespace restrap
