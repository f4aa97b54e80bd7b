#pragma once

#include <cstdint>

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"

// Permutation p-values by brute force, with no rounding anywhere.
namespace restrap::testing {

/// A statistic of whole numbers, or a rising odd function of it. Over 0 it is infinite, or 0.
struct Fraction {
  int64_t top;
  int64_t bottom = 1;
};

/// Visits each distinct way to move the labels within their strata.
void each_arrangement(const Picks& labels, const Picks& strata,
                      const std::function<void(const Picks&)>& visit);

struct ExactTails {
  explicit ExactTails(Fraction of_data) : observed(of_data) {}
  void add(Fraction outcome);
  /// The test is exact, and has these three p-values.
  AssertionResult match(const Test& test) const;

  Fraction observed;
  double less = 0;
  double greater = 0;
  double either = 0;
  double all = 0;
};

ExactTails tails_of_arrangements(const Picks& labels, const Picks& strata,
                                 const std::function<Fraction(const Picks&)>& statistic);
/// Each of n units takes label 0 or 1. As observed, all have 1.
ExactTails tails_of_flips(size_t n, const std::function<Fraction(const Picks&)>& statistic);

/// The values of the units that have this label.
Numbers labelled(const Numbers& values, const Picks& labels, size_t label);
/// Twice the mid-ranks from 1.
Numbers twice_the_ranks(const Numbers& values);

/// The second group against the first. Those of a t are of its square, with its sign.
Fraction mean_difference(const Numbers& a, const Numbers& b);
Fraction welch_t(const Numbers& a, const Numbers& b);
Fraction one_sample_t(const Numbers& values);

/// Whole numbers as a user might have typed them: in tenths, and far from 0.
Numbers as_typed(const Numbers& whole, double offset);

}  // namespace restrap::testing
