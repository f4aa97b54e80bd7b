#pragma once

#include <span>
#include <vector>

#include "base/simd/wide.hpp"
#include "base/support/progress.hpp"
#include "design/design.hpp"

namespace restrap {

class WideDraw;

/// A number computed from the rows under a draw. A formula is arithmetic on leaves.
///
/// Only `value` is needed. The other forms are shortcuts, which return false where there is none.
/// Their entries for rows that were not drawn are never used.
class Leaf {
 public:
  Leaf() = default;
  Leaf(const Leaf&) = delete;
  Leaf& operator=(const Leaf&) = delete;
  virtual ~Leaf() = default;

  /// NaN where there is none. Safe to call from several threads.
  virtual double value(const Draw& draw) const = 0;
  /// The value without one copy of each row.
  virtual bool without_each_row(const Draw& /*draw*/, std::span<double> /*out*/) const {
    return false;
  }
  /// The value of the observed data without each cluster.
  virtual bool without_each_cluster(const Draw& /*observed*/, std::span<double> /*out*/) const {
    return false;
  }
  /// The value without one copy of each unit, where recomputing them together is cheaper.
  virtual bool recompute_together(const Draw& /*draw*/, Progress& /*progress*/,
                                  std::span<double> /*out*/) const {
    return false;
  }
  /// What one more copy of each row adds. Without this, the jackknife supplies it.
  virtual bool influence(const Draw& /*draw*/, std::span<double> /*out*/) const { return false; }
  /// The values of eight resamples, and each row's influence on them unless that span is empty.
  /// Here the entries of rows that were not drawn must be finite.
  virtual bool side_by_side(const WideDraw& /*draw*/, Wide& /*values*/,
                            std::span<Wide> /*influence*/) const {
    return false;
  }

  enum class Kind : uint8_t {
    smooth,
    stepwise,  ///< moves in steps as a quantile does, so the jackknife fails
    opaque,    ///< the caller's function
  };
  virtual Kind kind() const { return Kind::smooth; }
};

/// The leaf of the observed data without one copy of each unit.
std::vector<double> without_each_unit(const Leaf& leaf, const Draw& observed, Progress& progress);

/// What one more copy of each unit adds to the leaf.
void unit_influence(const Leaf& leaf, const Draw& draw, Progress& progress,
                    std::vector<double>& influence);

}  // namespace restrap
