#include "inference/heavy_tail.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"

namespace restrap {
namespace {

// How far each of the `count` furthest values exceeds the next, in rising order. Ties with that
// threshold are left out, or rounded data would seem to have a tail of zeros and leaps. So is the
// nearer side, whose end would do the same for skewed data.
std::vector<double> exceedances(std::span<const double> values, double centre, size_t count) {
  std::vector<double> largest;
  const double reach = largest_distance(values, centre);
  const auto is_furthest = [&](double value) { return value - centre == reach; };
  const double side = std::ranges::any_of(values, is_furthest) ? 1 : -1;
  double threshold = -kInfinity;
  const auto keep_largest = [&] {
    if (largest.size() <= count) return;
    sort_values(largest);
    largest.erase(largest.begin(), largest.end() - static_cast<ptrdiff_t>(count) - 1);
    threshold = largest.front();
  };
  for (const double value : values) {
    if (side * value <= threshold) continue;
    largest.push_back(side * value);
    if (largest.size() > 8 * count) keep_largest();
  }
  keep_largest();
  std::erase(largest, threshold);
  for (double& distance : largest) distance -= threshold;
  return largest;
}

// Zhang and Stephens (2009): the profile likelihood's mean over a grid of shape-to-scale ratios.
double pareto_shape(std::span<const double> rising) {
  const auto count = static_cast<double>(rising.size());
  const auto shape_at = [&](double ratio) {
    double sum = 0;
    for (const double x : rising) sum += std::log(1 - ratio * x);
    return sum / count;
  };
  const double quartile = rising[(rising.size() + 2) / 4 - 1];
  const size_t points = 20 + static_cast<size_t>(std::sqrt(count));
  std::vector<double> ratios;
  std::vector<double> fits;
  for (size_t j = 0; j < points; ++j) {
    const double spread = std::sqrt(static_cast<double>(points) / (static_cast<double>(j) + 0.5));
    ratios.push_back(1 / rising.back() + (1 - spread) / (3 * quartile));
    const double shape = shape_at(ratios.back());
    fits.push_back(shape == 0 ? -kInfinity : count * (std::log(-ratios.back() / shape) - shape));
  }
  const double best = *std::ranges::max_element(fits);
  double weighted = 0;
  double weights = 0;
  for (size_t j = 0; j < points; ++j) {
    weights += std::exp(fits[j] - best);
    weighted += std::exp(fits[j] - best) * ratios[j];
  }
  return shape_at(weighted / weights);
}

}  // namespace

std::optional<HeavyTail> find_heavy_tail(std::span<const double> values, double centre) {
  constexpr size_t kFewest = 6;
  const auto n = static_cast<double>(values.size());
  const auto wanted = static_cast<size_t>(std::min(n / 5, 3 * std::sqrt(n)));
  if (wanted < kFewest) return std::nullopt;
  const std::vector<double> tail = exceedances(values, centre, wanted);
  if (tail.size() < kFewest) return std::nullopt;
  const double noise = 1 / std::sqrt(static_cast<double>(tail.size()));
  const double shape = pareto_shape(tail);
  // The second term holds false alarms on exponential data below 1% where the tail is a few points.
  if (!(shape > std::max(0.5, 3.7 * noise + 20 * square(square(noise))))) return std::nullopt;
  return HeavyTail{shape, (1 + shape) * noise};
}

}  // namespace restrap
