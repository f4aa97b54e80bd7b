#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "helpers/samples.hpp"

// Slow, plain definitions that the library's answers are held against.
namespace restrap::testing {

/// An aggregate of columns x and y. It is NaN where there is no value.
struct Textbook {
  /// What adding a constant to x does to it.
  enum class Shift : uint8_t { follows, ignores, other };

  const char* formula;
  double (*value)(const Numbers& x, const Numbers& y);
  int power;  ///< multiplying x by c multiplies it by c to this power
  Shift shift;
};

const std::vector<Textbook>& textbook_aggregates();
const Textbook& textbook(const std::string& formula);

/// Thirteen pairs with ties in each column, small enough to give to other tools.
extern const Numbers kSmallX;
extern const Numbers kSmallY;

using Picks = std::vector<size_t>;

/// Visits every sequence of `length` numbers below `base`.
void each_sequence(size_t length, size_t base, const std::function<void(const Picks&)>& visit);

/// The statistic of each of the n^n resamples.
Numbers every_resample(size_t n, const std::function<double(const Picks&)>& statistic);

Numbers picked(const Numbers& values, const Picks& rows);
/// Each value as often as its count says.
Numbers repeated(const Numbers& values, const Numbers& counts);
/// The chances of 0 to `trials` successes.
Numbers binomial_chances(size_t trials, double p);

}  // namespace restrap::testing
