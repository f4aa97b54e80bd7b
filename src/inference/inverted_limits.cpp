#include "inference/inverted_limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random/probability.hpp"

namespace restrap {
namespace {

// The number with the fewest digits from a to b, since an exact end is usually a short decimal.
double simplest_between(double a, double b) {
  const double middle = (a + b) / 2;
  const double reach = std::abs(b - a);
  if (std::abs(middle) <= reach) return 0;
  for (int digits = 0; digits < 15; ++digits) {
    const int place = static_cast<int>(std::floor(std::log10(std::abs(middle)))) - digits;
    const double power = std::pow(10.0, std::abs(place));
    const double rounded =
        place < 0 ? std::round(middle * power) / power : std::round(middle / power) * power;
    if (std::abs(rounded - middle) <= reach) return rounded;
  }
  return middle;
}

// One end lies between a shift that the test keeps and one that it rejects.
class EndSearch {
 public:
  EndSearch(const ShiftedTest& test, double estimate, double scale, double p)
      : test_(test),
        estimate_(estimate),
        scale_(scale),
        direction_(p < 0.5 ? -1 : 1),
        tail_(std::min(p, 1 - p)),
        inside_(estimate),
        outside_(estimate + direction_ * 3 * scale) {}

  Limit run() {
    if (!enclose()) return {direction_ * kInfinity, kNaN};
    // The p-value's own error, carried to the end as if the statistic were normal.
    const double z = -normal_quantile(tail_);
    const double relative_error =
        resamples_ > 0 ? std::sqrt(tail_ * (1 - tail_) / resamples_) / (normal_density(z) * z) : 0;
    for (int step = 0; step < 60; ++step) {
      const double tolerance =
          std::max(1e-7 * scale_, relative_error / 8 * std::abs(inside_ - estimate_));
      if (std::abs(outside_ - inside_) <= tolerance) break;
      const double shift = resamples_ > 0 && step < 8 ? secant(tolerance) : middle();
      (rejects(shift) ? outside_ : inside_) = shift;
    }
    if (resamples_ == 0) return {simplest_between(inside_, outside_)};
    // Under ties both ends may lie at one jump, which only the rejected side is sure to be past.
    return {outside_, relative_error * std::abs(outside_ - estimate_), tail_ * resamples_};
  }

 private:
  struct Probe {
    double shift;
    double z;  // of its p-value, which is nearly linear in the shift
  };

  double middle() const { return (inside_ + outside_) / 2; }

  bool rejects(double shift) {
    const PValues found = test_(shift);
    const double p = direction_ < 0 ? found.greater : found.less;
    resamples_ = found.resamples;
    previous_ = std::exchange(latest_, {shift, normal_quantile(p)});
    return p <= tail_ * (1 + 1e-9);
  }

  // False if no shift is rejected.
  bool enclose() {
    // A test within strata may reject the groups' overall effect itself.
    while (rejects(inside_) && std::abs(inside_ - estimate_) < 1e7 * scale_) {
      outside_ = std::exchange(inside_,
                               inside_ - direction_ * (3 * scale_ + std::abs(inside_ - estimate_)));
    }
    while (!rejects(outside_)) {
      if (std::abs(outside_ - estimate_) > 1e7 * scale_) return false;
      inside_ = std::exchange(outside_, estimate_ + 8 * (outside_ - estimate_));
    }
    return true;
  }

  // It keeps nearly the tolerance from both sides, so that a good guess is enclosed by the next.
  double secant(double tolerance) const {
    const double guess = latest_.shift + (normal_quantile(tail_) - latest_.z) *
                                             (latest_.shift - previous_.shift) /
                                             (latest_.z - previous_.z);
    const double reach = std::abs(outside_ - inside_) / 2;
    const double allowed = reach - 0.99 * tolerance;
    if (!(std::abs(guess - middle()) <= reach + tolerance) || allowed <= 0) return middle();
    return std::clamp(guess, middle() - allowed, middle() + allowed);
  }

  const ShiftedTest& test_;
  double estimate_;
  double scale_;
  double direction_;
  double tail_;
  double inside_;
  double outside_;
  double resamples_ = 0;
  Probe latest_{};
  Probe previous_{};
};

}  // namespace

Limits inverted_limits(ShiftedTest test, double estimate, double scale, Sides sides) {
  if (sides == Sides::symmetric) {
    test = [own = std::move(test)](double shift) {
      PValues p = own(shift);
      p.less = p.greater = p.absolute / 2;
      return p;
    };
  }
  return
      [=, test = std::move(test)](double p) { return EndSearch(test, estimate, scale, p).run(); };
}

}  // namespace restrap
