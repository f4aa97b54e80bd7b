#pragma once

#include <span>

#include "inference/sum_distribution.hpp"

namespace restrap {

/// Chances that differ by less than this share are equal but for rounding.
inline constexpr double kTiedChances = 1e-7;

/// The count of ones drawn from urns of zeros and ones, where it has too many likely values to
/// list. Cornish and Fisher's expansion in four cumulants makes it normal.
class WideHypergeometric {
 public:
  explicit WideHypergeometric(std::span<const Urn> urns);

  /// Whether it is so wide that a list would be slow, and the expansion good to about six digits.
  bool is_accurate() const;
  /// `either` has the counts that are no more probable than the observed one.
  Tails tails(double observed) const;
  /// Some of the counts, evenly spaced, for a picture.
  Lattice outline() const;

 private:
  double standardised(double count) const;
  /// The normal deviate with as much below it.
  double deviate(double count) const;
  double log_chance(double count) const;

  size_t urns_;
  double mean_ = 0;
  double variance_ = 0;
  double skewness_ = 0;
  double kurtosis_ = 0;
};

}  // namespace restrap
