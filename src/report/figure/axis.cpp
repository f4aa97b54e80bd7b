#include "report/figure/axis.hpp"

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "report/digits.hpp"

namespace restrap::figure {
namespace {

constexpr double kTickLength = 4;
constexpr double kLargestDrawn = 1e307;

// The least of 1, 2 and 5 times a power of ten that is no less than `step`.
double round_step(double step) {
  const double power = std::pow(10.0, std::floor(std::log10(step)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= step) return multiple * power;
  }
  return 10 * power;
}

std::string tick_label(double value, double step) {
  if (step < 1e3 || value == 0) return rounded(value, step * 1.001);
  return (value < 0 ? "-" : "") + with_commas(std::abs(value));
}

}  // namespace

Extent& Extent::add(double value) {
  if (!std::isfinite(value)) return *this;
  value = std::clamp(value, -kLargestDrawn, kLargestDrawn);
  low = std::min(low, value);
  high = std::max(high, value);
  return *this;
}

Extent Extent::padded() const {
  if (low > high) return {0, 1};
  const double size = std::max(std::abs(low), std::abs(high));
  const bool has_width = high - low > 1e-12 * size && high - low > 1e-300;
  const double room = has_width ? 0.05 * (high - low) : (size > 1e-290 ? size / 10 : 1);
  return {low - room, high + room};
}

double Axis::operator()(double value) const {
  const double share = (value - extent_.low) / (extent_.high - extent_.low);
  return from_ + (to_ - from_) * std::clamp(share, 0.0, 1.0);
}

std::vector<Axis::Tick> Axis::ticks(bool is_upright, bool is_whole) const {
  const double span = extent_.high - extent_.low;
  const double length = std::abs(to_ - from_);
  if (!(span > 0)) return {};
  double step = std::max(round_step(span / length * (is_upright ? 28 : 50)), is_whole ? 1.0 : 0.0);
  for (;; step = round_step(1.5 * step)) {
    std::vector<Tick> found;
    double widest = 0;
    const double first = std::ceil(extent_.low / step);
    for (int index = 0; index < 30 && (first + index) * step <= extent_.high; ++index) {
      const double value = (first + index) * step + 0.0;
      found.push_back({(*this)(value), tick_label(value, step)});
      widest = std::max(widest, width_of(found.back().label));
    }
    if (is_upright || found.size() < 2 || widest + 12 <= step / span * length) return found;
  }
}

void Axis::draw_below(Drawing& drawing, std::string_view title, bool is_whole) const {
  const double y = drawing.take(title.empty() ? 26 : 44);
  std::vector<Point> ends = {{from_, y}, {to_, y}};
  for (const Tick& tick : ticks(false, is_whole)) {
    ends.insert(ends.end(), {{tick.place, y}, {tick.place, y + kTickLength}});
    if (std::min(tick.place, kWidth - tick.place) < width_of(tick.label) / 2) continue;
    drawing.text({tick.place, y + 14}, tick.label, kCentred);
  }
  drawing.strokes(ends, {});
  drawing.text({(from_ + to_) / 2, y + 33}, fitted(title, to_ - from_), kCentred);
}

double Axis::side_room() const {
  double widest = 0;
  for (const Tick& tick : ticks(true, false)) widest = std::max(widest, width_of(tick.label));
  return widest + 30;
}

void Axis::draw_beside(Drawing& drawing, double x, int side, std::string_view title) const {
  std::vector<Point> ends = {{x, from_}, {x, to_}};
  for (const Tick& tick : ticks(true, false)) {
    ends.insert(ends.end(), {{x, tick.place}, {x + side * kTickLength, tick.place}});
    drawing.text({x + side * 7, tick.place}, tick.label, side < 0 ? kRightAligned : Font());
  }
  drawing.strokes(ends, {});
  drawing.upright_text({x + side * (side_room() - 8), (from_ + to_) / 2},
                       fitted(title, std::abs(to_ - from_)));
}

void draw_callouts(Drawing& drawing, std::vector<Callout> callouts, const Axis& across, double y) {
  const auto room = [](const Callout& callout) { return width_of(callout.name) + 10; };
  double left = across.to() - across.from();
  size_t count = 0;
  for (; count < callouts.size(); ++count) {
    callouts[count].name = fitted(callouts[count].name, 130);
    left -= room(callouts[count]);
    if (left < 0) break;
  }
  callouts.resize(count);
  std::ranges::stable_sort(callouts, {}, [](const Callout& callout) { return callout.point.x; });
  // Push the names right until they clear each other, then back from the right-hand edge.
  std::vector<double> starts;
  double edge = across.from();
  for (const Callout& callout : callouts) {
    starts.push_back(std::max(edge, callout.point.x - room(callout) / 2));
    edge = starts.back() + room(callout);
  }
  edge = across.to();
  for (size_t index = count; index-- > 0;) {
    const Callout& callout = callouts[index];
    edge = std::min(starts[index], edge - room(callout));
    const double x = edge + room(callout) / 2;
    drawing.line({x, y + 8}, callout.point, {kGrey, 0.7});
    drawing.text({x, y}, callout.name, kCentred);
  }
}

}  // namespace restrap::figure
