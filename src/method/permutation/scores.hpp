#pragma once

#include <span>
#include <vector>

#include "design/design.hpp"

// The numbers that a test permutes, put so that rounding cannot break a tie.
namespace restrap {

/// Values in units of 1 / `factor`, which makes typed decimals whole numbers.
struct Scores {
  std::vector<double> values;
  double factor;
  double rounding;  ///< how far one may be from what was typed; 0 for whole numbers
};

Scores typed_scores(std::span<const double> values);

/// Each value less its own shift.
Scores shifted_scores(std::span<const double> values, std::span<const double> shifts);

/// Moves the scores so that a middling one is 0. Whole numbers stay whole.
void move_near_zero(Scores& scores);

/// Twice the mid-ranks, which are whole numbers. Values within `rounding` of each other tie.
std::vector<double> doubled_ranks(std::span<const double> values, double rounding = 0);

/// The same for the sizes of the scores, with their signs. A 0 stays 0 and takes no rank.
std::vector<double> doubled_signed_ranks(const Scores& scores);

/// Subtracts each range's mean, leaving out NaN.
void centre_within(std::span<const Range> ranges, std::span<double> values);

/// `distance` in standard errors, where no distance is 0 even without an error.
inline double studentize(double distance, double error, double rounding = 0) {
  return distance <= rounding && distance >= -rounding ? 0 : distance / error;
}

}  // namespace restrap
