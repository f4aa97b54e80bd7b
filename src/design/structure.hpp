#pragma once

#include <vector>

#include "base/support/range.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {

/// How the rows of a sample came to be. A unit is a row or a whole cluster. Rows lie cluster by
/// cluster, and units stratum by stratum, in time order if any.
struct Structure {
  explicit Structure(size_t row_count) : rows(row_count), strata{{0, row_count}} {}

  size_t rows;
  std::vector<Range> strata;    ///< of units
  std::vector<Range> clusters;  ///< of rows; empty if each row is a unit
  Values counts;                ///< how many equal rows each row stands for; empty for one each

  bool clustered() const { return !clusters.empty(); }
  size_t units() const { return strata.back().end; }
  Range rows_of(size_t unit) const { return clustered() ? clusters[unit] : Range{unit, unit + 1}; }
  Range rows_of(Range some) const { return {rows_of(some.begin).begin, rows_of(some.end - 1).end}; }
  double count(size_t row) const { return counts.empty() ? 1 : counts[row]; }
  /// How many independent units this one stands for.
  double copies(size_t unit) const { return clustered() ? 1 : count(unit); }

  /// The number of observations, n.
  double size() const;
  double independent_units(Range stratum) const;
  double independent_units() const { return independent_units({0, units()}); }
  /// The rows of `wanted` observations at even steps through all of them.
  std::vector<Row> evenly_spaced_rows(size_t wanted) const;
};

/// Refuses to give each of so many counted observations a row of its own, if they are too many.
void check_expansion(double observations);

/// Turns a value for each row into a total for each unit.
void add_up_clusters(const Structure& structure, std::vector<double>& values);

}  // namespace restrap
