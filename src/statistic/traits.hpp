#pragma once

#include "base/simd/arithmetic.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {

struct Metric;

/// The values that a quantity can take.
struct ValueRange {
  double lowest = -kInfinity;
  double highest = kInfinity;

  bool holds(double value) const { return lowest <= value && value <= highest; }
};

/// The bounds of `a op b`. An operation of one argument ignores b.
ValueRange combine(Op op, ValueRange a, ValueRange b);

/// All that a choice of method may know of a statistic. Each aggregate declares its traits, and
/// arithmetic propagates them. What is not known is NaN, and gets the safe method.
struct Traits {
  /// The aggregates that have methods of their own. Arithmetic on one gives `other`.
  enum class Kind : uint8_t {
    other,
    mean,
    quantile,
    pearson,
    spearman,
    kendall,
    covariance,
    slope
  };
  enum class Smoothness : uint8_t { smooth, stepwise, opaque };
  /// The scale on which its estimates are nearest to normal.
  enum class Scale : uint8_t { plain, squared, log, fisher };

  Kind kind = Kind::other;
  double shift = kNaN;   ///< what it gains when 1 is added to the first column
  double degree = kNaN;  ///< multiplying the first column by c multiplies it by c to this power
  double growth = 0;     ///< its degree in the number of rows: 1 for a total
  ValueRange range{};
  ValueRange range_if_positive = range;  ///< when no value in the data is negative
  Scale scale = Scale::plain;
  Smoothness smoothness = Smoothness::smooth;
  double null = kNaN;       ///< its value when there is nothing to find, if that is not 0
  bool is_central = false;  ///< it lies in the middle of symmetric data
  bool needs_order = false;
  bool ranks_scores = false;       ///< it is made only of metrics such as the AUC
  const Metric* metric = nullptr;  ///< if it is one metric and nothing else
  size_t columns = 1;

  static Traits of_constant(double value);

  bool is_mean() const { return kind == Kind::mean && columns == 1; }
  /// Whether it moves and stretches with its first column.
  bool is_location() const { return shift == 1 && degree == 1 && growth == 0; }
  bool is_centre() const { return is_central && is_location(); }
  /// Whether it describes one column's spread or shape, wherever that column lies.
  bool ignores_location() const { return shift == 0 && columns == 1 && growth == 0; }
  bool is_spread() const { return ignores_location() && degree > 0 && range.lowest >= 0; }
  bool is_correlation() const { return kind >= Kind::pearson && kind <= Kind::kendall; }
  /// Whether it is of two columns, and 0 when they are unrelated.
  bool is_association() const { return kind >= Kind::pearson && columns == 2 && metric == nullptr; }
  bool depends_on_size() const { return growth != 0; }
  /// What `test` compares it with by default. A formula such as auc - 0.7 names its own.
  double natural_null() const;
};

Traits combine(Op op, const Traits& a, const Traits& b);

}  // namespace restrap
