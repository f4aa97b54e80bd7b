#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "inference/confidence.hpp"

namespace restrap {

/// What counts as at least as extreme as the observed statistic.
struct Observed {
  double value;
  double mirror;     ///< as far from the null on the other side
  double tolerance;  ///< anything this close is a tie

  double lower() const { return std::min(value, mirror) + tolerance; }
  double upper() const { return std::max(value, mirror) - tolerance; }
};

/// The weight of the outcomes in each tail, ties included, and of all that have a value.
struct Tails {
  double less = 0;
  double greater = 0;
  double either = 0;
  double all = 0;

  void add(const Observed& observed, double outcome, double weight);
  void add(const Observed& observed, std::span<const double> outcomes);
  void add(const Tails& other);
};

struct PValues {
  double less = kNaN;
  double greater = kNaN;
  double absolute = kNaN;
  double resamples = 0;  ///< 0 if no chance is involved

  /// Shares of all outcomes, of which there are `count`.
  static PValues exact(const Tails& tails, double count = kInfinity);
  /// The observed outcome counts as one more draw, so p is never 0 (Phipson and Smyth, 2010).
  static PValues sampled(const Tails& tails);

  double p(Alternative alternative, bool doubled) const;
  double error(Alternative alternative, bool doubled) const;
};

/// The p-values at which the interval's end meets `null`. There is no `absolute` one.
PValues invert_limits(const Limits& limits, double null, size_t resamples);

// Adjustments for many tests. A NaN is no test, and stays NaN.
std::vector<double> benjamini_hochberg(std::span<const double> p);
std::vector<double> holm(std::span<const double> p);

}  // namespace restrap
