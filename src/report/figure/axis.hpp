#pragma once

#include <string>
#include <vector>

#include "report/figure/drawing.hpp"
#include "restrap/inferences.hpp"
#include "restrap/internal/values.hpp"

namespace restrap::figure {

/// The span of the finite values that it has been shown.
struct Extent {
  double low = kInfinity;
  double high = -kInfinity;

  Extent& add(double value);
  Extent& add(const Histogram& histogram) { return add(histogram.low).add(histogram.high); }
  Extent& add(const Interval& interval) { return add(interval.low).add(interval.high); }
  /// With some room at each end, and never empty.
  Extent padded() const;
};

/// Maps values to places along a line, and draws that line with round ticks.
class Axis {
 public:
  /// The extent's ends lie at `from` and `to`.
  Axis(Extent extent, double from, double to) : extent_(extent), from_(from), to_(to) {}

  /// A value beyond an end is put at that end.
  double operator()(double value) const;
  bool holds(double value) const { return value >= extent_.low && value <= extent_.high; }
  double from() const { return from_; }
  double to() const { return to_; }

  /// Draws it across the foot of the drawing, in room of its own.
  void draw_below(Drawing& drawing, std::string_view title, bool is_whole = false) const;
  /// The room that it needs when it stands upright.
  double side_room() const;
  /// Draws it upright at `x`, with its labels on the left (-1) or the right (1).
  void draw_beside(Drawing& drawing, double x, int side, std::string_view title) const;

 private:
  struct Tick {
    double place;
    std::string label;
  };
  std::vector<Tick> ticks(bool is_upright, bool is_whole) const;

  Extent extent_;
  double from_;
  double to_;
};

/// Names some points in a row along `y`, each with a line to its point. Earlier ones come first,
/// and those that do not fit are left out.
struct Callout {
  Point point;
  std::string name;
};
void draw_callouts(Drawing& drawing, std::vector<Callout> callouts, const Axis& across, double y);

}  // namespace restrap::figure
