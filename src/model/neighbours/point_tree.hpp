#pragma once

#include <functional>

#include "base/simd/probes.hpp"
#include "model/dataset.hpp"

namespace restrap {

/// The distinct rows of some features, as points in a k-d tree. Rows of different classes are
/// different points. Point p is in leaf p / kLeafPoints.
class PointTree {
 public:
  /// Coordinates are clamped to this, which keeps their squares finite.
  static constexpr double kFarthest = 1e18;

  /// Distances weigh each column's squares by `weights`, which is a row as wide as x.
  PointTree(const Matrix& x, const Response& response, const Matrix& weights);

  size_t size() const { return points_.rows(); }
  size_t dimensions() const { return points_.columns() - 1; }
  Row point_of(size_t row) const { return point_of_row_[row]; }
  /// As it is in x.
  std::span<const double> point(size_t index) const { return points_[index]; }
  Row class_of(size_t point) const { return classes_[point]; }
  /// Scaled and rounded, as probes see it.
  const float* coordinates(size_t point) const { return &coordinates_[point * dimensions()]; }

  /// Calls `scan` with each leaf that a probe reaches, those near `guide` first. `scan` may shorten
  /// the reaches. Runs of points for which `is_used` is false are passed over.
  void visit(const Probes& probes, const float* guide, const std::function<bool(Range)>& is_used,
             const std::function<void(size_t leaf)>& scan) const;

 private:
  struct Node {
    Range points;
    size_t right = 0;  ///< the left child is the next node; 0 in a leaf
    size_t dimension = 0;
    float cut = 0;
  };
  using Keyed = std::pair<float, Row>;

  size_t widest_dimension(std::span<const Keyed> points) const;
  void split(std::span<Keyed> order, Range points);
  void fit_boxes();
  const float* box(size_t node) const { return &boxes_[2 * node * dimensions()]; }

  std::vector<Row> point_of_row_;
  Matrix points_;
  std::vector<Row> classes_;
  std::vector<float> coordinates_;  ///< padded to whole leaves
  std::vector<Node> nodes_;
  std::vector<float> boxes_;  ///< each node's low corner, and then its high one
};

}  // namespace restrap
