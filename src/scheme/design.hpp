#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "support/values.hpp"

namespace restrap {

struct Range {
  size_t begin;
  size_t end;
  size_t size() const { return end - begin; }

  template <class T>
  std::span<T> of(std::span<T> all) const {
    return all.subspan(begin, size());
  }
};

struct Blocks {
  enum class Kind : uint8_t { stationary, circular, moving };
  Kind kind;
  double length;  ///< in units; for stationary blocks, the mean
};

/// How the rows of a sample came to be, and so how they are resampled. A unit is a row or a whole
/// cluster. Rows lie cluster by cluster, and units stratum by stratum, in time order if any.
struct Design {
  explicit Design(size_t row_count) : rows(row_count), strata{{0, row_count}} {}

  size_t rows;
  std::vector<Range> strata;    ///< of units
  std::vector<Range> clusters;  ///< of rows; empty if each row is a unit
  Values counts;                ///< how many equal rows each row stands for; empty for one each
  std::optional<Blocks> blocks;
  size_t subsample = 0;  ///< draw this many units without replacement; 0 for the bootstrap
  /// A row of scheme.cpp's table, to use in place of the bootstrap. It keeps each stratum's size.
  std::string_view scheme;
  size_t extracted_from = 0;  ///< if these units are one subsample, how many it was drawn from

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
  /// Of a variance estimated under this design.
  double degrees_of_freedom() const;
  /// The stratum's share of a subsample: in proportion, but at least two units if it has them.
  size_t subsample_of(size_t stratum) const;
  /// The sum of those shares; 0 for a bootstrap.
  size_t subsample_size() const;
  /// Units are drawn with replacement, one at a time.
  bool draws_units() const { return !blocks && subsample == 0 && scheme.empty(); }
  /// Rows are independent and alike.
  bool is_simple() const { return draws_units() && !clustered() && strata.size() == 1; }

  /// The rows of `wanted` observations at even steps through all of them.
  std::vector<Row> evenly_spread_rows(size_t wanted) const;
  /// The same rows, with each run of one block's length as an independent cluster.
  Design blocks_as_clusters() const;
  /// These rows alone, as independent ones. It borrows their counts.
  Design of_rows(Range some) const;
};

/// Refuses to give each of so many counted observations a row of its own, if they are too many.
void check_expansion(double observations);

/// Turns a value for each row into a total for each unit.
void add_up_clusters(const Design& design, std::vector<double>& values);

/// Units that follow one another in a resample, going round from a stratum's end to its start.
struct Segment {
  uint32_t stratum;
  Row first;  ///< counted from the stratum's start
  Row length;
};

/// Calls `visit` with each unbroken range of units in the segments.
template <class Visit>
void for_each_run(const Design& design, std::span<const Segment> segments, Visit visit) {
  for (const Segment& segment : segments) {
    const Range stratum = design.strata[segment.stratum];
    const size_t begin = stratum.begin + segment.first;
    const size_t end = begin + segment.length;
    visit(Range{begin, end < stratum.end ? end : stratum.end});
    if (end > stratum.end) visit(Range{stratum.begin, end - stratum.size()});
  }
}

/// One resample, as weights on the data.
struct Draw {
  /// The data as observed.
  explicit Draw(const Design& of);

  const Design* design;
  std::vector<double> weights;          ///< of rows
  std::vector<double> cluster_weights;  ///< empty if each row is a unit
  std::vector<Segment> segments;        ///< empty unless the order of the units matters
  double size = 0;                      ///< the sum of the row weights
  bool is_observed = true;

  std::span<double> unit_weights() { return design->clustered() ? cluster_weights : weights; }
  std::span<const double> unit_weights() const {
    return design->clustered() ? cluster_weights : weights;
  }
  /// Works out the rest once the unit weights are set.
  void settle();
  /// The resample's units, each as often as it was drawn.
  std::vector<Row> units_in_order() const;
  std::vector<Row> rows_in_order() const;
};

}  // namespace restrap
