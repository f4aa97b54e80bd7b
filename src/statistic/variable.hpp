#pragma once

#include <vector>

#include "base/support/lazy.hpp"
#include "design/design.hpp"

namespace restrap {

/// Values at most 1 in size, where the original is (offset + value) / divisor. Typed decimals are
/// whole numbers times a power of two here, so their sums are exact and ties stay ties.
struct Scaled {
  Values values;
  double offset;
  double divisor;

  double centre() const { return offset / divisor; }
};

/// Values in rising order, where the original is value * unit.
struct Sorted {
  std::vector<double> values;
  double unit;
};

struct Ranking {
  std::vector<Row> order;  ///< rows by rising value
  std::vector<Row> level;  ///< for each row, how many distinct values are smaller
  size_t levels;
};

Ranking ranking_of(std::span<const double> values);

/// One argument of a formula over a sample's rows, with the forms of it that aggregates share.
class Variable {
 public:
  Variable(Values values, const Design& design) : values_(std::move(values)), design_(design) {}

  const Values& values() const { return values_; }
  /// Offset by a typical value, so that sums of powers keep their precision.
  const Scaled& centred() const;
  /// With an offset of 0.
  const Scaled& scaled() const;
  const Sorted& sorted() const;
  const Ranking& ranking() const;

 private:
  Values values_;
  const Design& design_;
  Lazy<Scaled> centred_;
  Lazy<Scaled> scaled_;
  Lazy<Sorted> sorted_;
  Lazy<Ranking> ranking_;
};

/// The power of two that brings `magnitude` to between 1/2 and 1.
double shrinking_power(double magnitude);

}  // namespace restrap
