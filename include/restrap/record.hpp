#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "restrap/inferences.hpp"
#include "restrap/validation.hpp"

// What a verb returns. A number that has no value is NaN, and an open end is infinite.
#pragma GCC visibility push(default)
namespace restrap {

struct Warning {
  std::string code;
  std::string message;
  std::string text{};  ///< the message with placeholders for its options
};

struct Influence {
  std::string unit;  ///< a cluster's label, or a row's number from 1
  double estimate_without;
};

/// One side of a comparison.
struct GroupSummary {
  std::string label;
  uint64_t n = 0;
  double estimate = kNoValue;
  /// The values, rising, if the statistic has one column; at most 200, evenly spaced by rank.
  std::vector<double> points{};
};

/// The verdict of --fail-above and --fail-below. Limits are in the units of the estimate.
struct Gate {
  enum class Outcome : uint8_t { passed, undecided, tripped };
  Outcome outcome = Outcome::undecided;
  double below = kNoValue;
  double above = kNoValue;

  std::string_view outcome_name() const;
};

/// How one interval method did over simulated data sets. Shares run from 0 to 1.
struct Coverage {
  std::string method;
  double coverage = kNoValue;
  double miss_low = kNoValue;   ///< the truth lay below the interval
  double miss_high = kNoValue;  ///< the truth lay above it
  double median_width = kNoValue;
  double coverage_error = kNoValue;  ///< Monte Carlo standard errors
  double miss_low_error = kNoValue;
  double miss_high_error = kNoValue;
  double median_width_error = kNoValue;
  double open = kNoValue;  ///< the share of intervals with an open end
  double level = kNoValue;
};

/// How often something happened over simulated data sets, with its Monte Carlo standard error.
struct Rate {
  std::string name;
  double rate = kNoValue;
  double error = kNoValue;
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
  std::optional<Test> test{};
  std::optional<Classical> classical{};
  std::string effect{};                ///< compare and features: what the estimate measures
  std::vector<GroupSummary> groups{};  ///< compare: the reference, then the other group
  std::optional<Gate> gate{};
  std::optional<Validation> validation{};
  std::vector<Coverage> coverage{};  ///< simulate, where `estimate` is the true value
  std::vector<Rate> rejections{};    ///< simulate: of each test
  std::vector<Rate> warned{};        ///< simulate: of each warning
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
  std::optional<Test> omnibus{};     ///< when more than two groups are compared
  std::vector<std::string> notes{};  ///< how the input was read, and how to read the results
  std::string methods{};             ///< a sentence for a paper's methods section
  std::optional<HeldOut> held_out{};
};

std::string_view version();

}  // namespace restrap
#pragma GCC visibility pop
