#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a verb returns. A number that has no value is NaN, and an open end is infinite.
namespace restrap {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct Warning {
  std::string code;
  std::string message;
};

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

struct Influence {
  std::string unit;  ///< a cluster's label, or a row's number from 1
  double estimate_without;
};

/// Counts of replicates in equal bins, which leave out the farthest few.
struct Histogram {
  double low = kNoValue;
  double high = kNoValue;
  std::vector<uint64_t> counts{};
};

struct Result {
  std::string name;       ///< the statistic as it was given
  std::string formula{};  ///< the same with its column filled in
  std::optional<std::string> group{};
  uint64_t n = 0;
  std::string design{};  ///< what was resampled, in words
  double estimate = kNoValue;
  double se = kNoValue;
  double bias = kNoValue;
  uint64_t undefined = 0;  ///< resamples in which the statistic had no value
  std::vector<Interval> intervals{};
  std::vector<Influence> influence{};
  std::optional<std::string> most_influential{};
  Histogram histogram{};
  std::vector<double> replicates{};

  /// The interval that was asked for under this name. Throws Error if there is none.
  const Interval& interval(std::string_view asked_for) const;
};

struct Record {
  std::string version;
  std::string command;
  std::optional<uint64_t> seed{};  ///< none if nothing was random
  uint64_t resamples = 0;
  std::vector<Warning> warnings{};
  std::vector<Result> results{};
};

std::string_view version();

}  // namespace restrap
