#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Seeded data, from a generator that shares nothing with the library's, and plain summaries.
namespace restrap::testing {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

Numbers uniform(size_t n, uint64_t seed);
Numbers normal(size_t n, uint64_t seed);
Numbers exponential(size_t n, uint64_t seed);
Numbers lognormal(size_t n, uint64_t seed);
Numbers pareto(size_t n, double index, uint64_t seed);
/// Whole numbers from 0 to `below` - 1.
Numbers integers(size_t n, size_t below, uint64_t seed);
/// A stationary AR(1) series of variance 1.
Numbers autoregressive(size_t n, double phi, uint64_t seed);
/// 0, 1, ..., n - 1.
Numbers sequence(size_t n);
/// "g0" `size` times, then "g1", and so on.
Texts runs(size_t n, size_t size);

/// scale * value + shift.
Numbers affine(std::span<const double> values, double scale, double shift);
Numbers plus(std::span<const double> a, std::span<const double> b);

double sum_of(std::span<const double> values);
double mean_of(std::span<const double> values);
/// Divides by n - 1.
double variance_of(std::span<const double> values);
double sd_of(std::span<const double> values);
/// Hyndman-Fan type 7.
double quantile_of(std::span<const double> values, double q);

}  // namespace restrap::testing
