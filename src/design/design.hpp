#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "design/structure.hpp"

namespace restrap {

struct Blocks {
  enum class Kind : uint8_t { stationary, circular, moving };
  Kind kind;
  double length;  ///< in units; for stationary blocks, the mean
};

inline const std::vector<std::string> kBlockKinds = {"stationary", "circular", "moving"};

/// How resamples are drawn from a structure. By default it is the bootstrap of each stratum's
/// units.
struct Scheme {
  std::optional<Blocks> blocks{};
  size_t subsample = 0;  ///< draw this many units without replacement; 0 for the bootstrap
  /// A row of draws.cpp's table: real weights in place of draws, which keep each stratum's size.
  std::string_view weights{};
};

/// Every way in which a design can differ from the bootstrap of independent rows. A shortcut lists
/// those that it serves, so that a new one gets the general route.
enum DesignPart : uint8_t {
  kStrata = 1,
  kClusters = 2,
  kCounts = 4,
  kBlocks = 8,
  kSubsamples = 16,
  kRealWeights = 32,
};

/// A structure, and the scheme that resamples it.
struct Design : Structure {
  using Structure::Structure;

  Scheme scheme;
  size_t extracted_from = 0;  ///< if these units are one subsample, how many it was drawn from

  /// Its `DesignPart`s.
  unsigned parts() const;
  bool has_only(unsigned allowed) const { return (parts() & ~allowed) == 0; }
  /// Units are drawn with replacement, one at a time.
  bool draws_units() const { return has_only(kStrata | kClusters | kCounts); }
  /// Rows are independent and alike.
  bool is_simple() const { return has_only(kCounts); }

  /// Of a variance estimated under this design.
  double degrees_of_freedom() const;
  /// The stratum's share of a subsample: in proportion, but at least two units if it has them.
  size_t subsample_of(size_t stratum) const;
  /// The sum of those shares; 0 for a bootstrap.
  size_t subsample_size() const;

  /// The same rows, with each run of one block's length as an independent cluster.
  Design blocks_as_clusters() const;
  /// These rows alone, as independent ones. It borrows their counts.
  Design of_rows(Range some) const;
};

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

/// Ranks are counted off a sum of weights, so rounding must not take it below a whole number.
inline double whole_if_near(double size) {
  return std::abs(size - std::round(size)) < 1e-11 * size ? std::round(size) : size;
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
