#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// For a caller that holds the data itself, in any shape or type, and computes the statistic.
#pragma GCC visibility push(default)
namespace restrap {

/// Resamples as places in the data. They come one after another, and do not depend on how many are
/// asked for at a time.
struct Indices {
  std::function<void(std::span<int64_t>)> fill;  ///< with whole resamples
  double arrangements = 0;                       ///< of a permutation test
  bool is_exact = false;
};

/// Draws with replacement from one of several samples, in random order, from resample `first` on.
Indices bootstrap_indices(size_t size, uint64_t seed, size_t sample, uint64_t first);

/// Rearranges samples that lie end to end: freely (0), between them (1) or within them (2). It
/// enumerates the distinct arrangements if there are at most `most`.
Indices permutation_indices(int moves, std::span<const size_t> sizes, uint64_t seed, double most);

/// Fills `out` with the sample less place `first`, then less the next place, and so on.
void leave_out_indices(size_t size, size_t first, std::span<int64_t> out);

/// A built-in formula's replicates, and BCa's acceleration if that is wanted.
std::pair<std::vector<double>, double> bootstrap_formula(const std::string& formula,
                                                         std::span<const double> values,
                                                         uint64_t seed, size_t count,
                                                         bool wants_acceleration,
                                                         std::function<void(double)> show_progress);

struct GivenInterval {
  double low;
  double high;
  double error;     ///< the standard deviation of the replicates
  bool is_defined;  ///< false if over 0.1% of them are NaN, or BCa's bias has no finite value
};

/// `alternative` is 0 for two-sided, 1 for less and 2 for greater.
/// `method` is percentile, basic or bca. `epsilon` is the precision of the statistic's type.
GivenInterval interval_from(std::string_view method, std::span<const double> replicates,
                            double estimate, double acceleration, double level, int alternative,
                            double epsilon);

/// BCa's acceleration, from the statistic without each unit of each sample.
double acceleration_from(const std::vector<std::span<const double>>& values_without,
                         double estimate, double epsilon);

/// How far rounding of these values may move a statistic, as a share of its spread over
/// arrangements. It grows as the values lie farther from 0 than from each other.
double relative_rounding(std::span<const double> values, double epsilon);

/// Values within rounding of the observed one tie with it. Those that are NaN are left out.
double p_value_from(std::span<const double> null, double observed, bool is_exact, int alternative,
                    double epsilon, double rounding);

}  // namespace restrap
#pragma GCC visibility pop
