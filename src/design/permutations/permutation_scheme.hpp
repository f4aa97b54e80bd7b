#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "design/design.hpp"

namespace restrap {

/// A number that may be past the range of a double.
struct Count {
  double value = 1;  ///< exact up to 2^53, and infinite past 1e308
  double log10 = 0;

  void times_choose(double n, double k);
  void times_power_of_two(double exponent);
};

/// "924", or "about 1.27e+30".
std::string count_text(const Count& count);

/// The labels that a test moves among units, and how they may move.
struct PermutationScheme {
  std::vector<uint32_t> labels;  ///< as observed, each below `groups`
  std::vector<Range> strata;     ///< a label stays in its stratum
  size_t groups = 2;
  bool flips = false;  ///< instead, each unit takes label 0 or 1 freely

  Count arrangements() const;

  /// The arrangement of this rank, which is below `arrangements()`.
  void seek(uint64_t rank, std::vector<uint32_t>& arranged) const;
  /// The arrangement of the next rank.
  void advance(std::vector<uint32_t>& arranged) const;
};

}  // namespace restrap
