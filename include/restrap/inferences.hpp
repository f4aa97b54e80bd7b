#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

// The intervals and tests that results hold.
#pragma GCC visibility push(default)
namespace restrap {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct Interval {
  std::string name;    ///< as asked for
  std::string method;  ///< as used, which differs only for auto
  double level = kNoValue;
  double low = kNoValue;
  double high = kNoValue;
  double low_error = kNoValue;  ///< Monte Carlo standard errors
  double high_error = kNoValue;
  std::string reason{};  ///< why auto chose the method
};

/// Counts of replicates in equal bins, which leave out the farthest few.
struct Histogram {
  double low = kNoValue;
  double high = kNoValue;
  std::vector<uint64_t> counts{};
};

struct Test {
  std::string method;            ///< permutation, signs, bootstrap, inversion, ...
  std::string statistic_name{};  ///< such as "Welch t"
  double statistic = kNoValue;
  double null = kNoValue;
  std::string alternative = "two-sided";
  std::string two_sided = "absolute";
  double p = kNoValue;  ///< for the alternative
  double p_less = kNoValue;
  double p_greater = kNoValue;
  double p_error = 0;  ///< its Monte Carlo standard error
  bool exact = false;
  double arrangements = kNoValue;  ///< that the design allows; infinite past 1e308
  double log10_arrangements = kNoValue;
  uint64_t resamples = 0;  ///< 0 if none were drawn
  double p_maxt = kNoValue;
  double q_bh = kNoValue;
  Histogram null_distribution{};
};

/// The textbook test, as a second opinion.
struct Classical {
  std::string name;
  double statistic = kNoValue;
  double df = kNoValue;
  double p = kNoValue;
  double low = kNoValue;
  double high = kNoValue;
};

}  // namespace restrap
#pragma GCC visibility pop
