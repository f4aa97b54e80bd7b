#include "helpers/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace restrap::testing {
namespace {

template <class Function>
Numbers mapped(Numbers values, const Function& function) {
  for (double& value : values) value = function(value);
  return values;
}

}  // namespace

// The standard fixes the engine's output but not its distributions'.
Numbers uniform(size_t n, uint64_t seed) {
  std::mt19937_64 engine(seed);
  return mapped(Numbers(n), [&](double) { return ((engine() >> 12U) + 0.5) * 0x1p-52; });
}

Numbers normal(size_t n, uint64_t seed) {
  const Numbers u = uniform(2 * n, seed);
  Numbers values(n);
  for (size_t i = 0; i < n; ++i) {
    values[i] = std::sqrt(-2 * std::log(u[2 * i])) * std::cos(2 * std::numbers::pi * u[2 * i + 1]);
  }
  return values;
}

Numbers exponential(size_t n, uint64_t seed) {
  return mapped(uniform(n, seed), [](double u) { return -std::log(u); });
}

Numbers lognormal(size_t n, uint64_t seed) {
  return mapped(normal(n, seed), [](double z) { return std::exp(z); });
}

Numbers pareto(size_t n, double index, uint64_t seed) {
  return mapped(uniform(n, seed), [&](double u) { return std::pow(u, -1 / index); });
}

Numbers integers(size_t n, size_t below, uint64_t seed) {
  return mapped(uniform(n, seed), [&](double u) { return std::floor(u * below); });
}

Numbers autoregressive(size_t n, double phi, uint64_t seed) {
  Numbers values = normal(n, seed);
  for (size_t i = 1; i < n; ++i) {
    values[i] = phi * values[i - 1] + std::sqrt(1 - phi * phi) * values[i];
  }
  return values;
}

Numbers sequence(size_t n) {
  Numbers values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Texts runs(size_t n, size_t size) {
  Texts labels(n);
  for (size_t i = 0; i < n; ++i) labels[i] = "g" + std::to_string(i / size);
  return labels;
}

Numbers affine(std::span<const double> values, double scale, double shift) {
  return mapped({values.begin(), values.end()}, [&](double x) { return scale * x + shift; });
}

Numbers plus(std::span<const double> a, std::span<const double> b) {
  Numbers sums(a.size());
  for (size_t i = 0; i < a.size(); ++i) sums[i] = a[i] + b[i];
  return sums;
}

double sum_of(std::span<const double> values) {
  return static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L));
}

double mean_of(std::span<const double> values) { return sum_of(values) / values.size(); }

double variance_of(std::span<const double> values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / (values.size() - 1.0);
}

double sd_of(std::span<const double> values) { return std::sqrt(variance_of(values)); }

double quantile_of(std::span<const double> values, double q) {
  Numbers sorted(values.begin(), values.end());
  std::sort(sorted.begin(), sorted.end());
  const double position = q * (sorted.size() - 1.0);
  const auto below = static_cast<size_t>(position);
  if (position == below) return sorted[below];
  return sorted[below] + (position - below) * (sorted[below + 1] - sorted[below]);
}

}  // namespace restrap::testing
