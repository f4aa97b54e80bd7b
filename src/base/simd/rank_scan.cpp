#include "base/simd/rank_scan.hpp"

#include <algorithm>

// Plain loops, which the compiler vectorises once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/rank_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// Row r has its kWidth weights from weights[r * kWidth] on.
template <RankScore kScore, size_t kWidth, class Tally, class Weight>
HWY_INLINE void scan_thresholds(const Thresholds& thresholds, const Weight* weights, double* out) {
  using Tallies = std::array<Tally, kWidth>;
  const Row* next = thresholds.rows.data();
  const auto add_up_to = [&](Row end, Tallies& tallies) HWY_ATTR {
    for (const Row* last = thresholds.rows.data() + end; next != last; ++next) {
      const Weight* HWY_RESTRICT row = weights + size_t{*next} * kWidth;
      for (size_t lane = 0; lane < kWidth; ++lane) tallies[lane] += row[lane];
    }
  };
  Tallies negatives{};
  Tallies positives{};
  std::array<double, kWidth> sums{};
  for (const Thresholds::Step& step : thresholds.steps) {
    add_up_to(step.higher_negatives, negatives);
    const Tallies higher = negatives;
    add_up_to(step.tied_negatives, negatives);
    Tallies gained{};
    add_up_to(step.positives, gained);
    for (size_t lane = 0; lane < kWidth; ++lane) {
      positives[lane] += gained[lane];
      const double gain = gained[lane];
      if constexpr (kScore == RankScore::auc) {
        sums[lane] += gain * (static_cast<double>(higher[lane]) + negatives[lane]);
      } else {
        const double called = std::max<double>(positives[lane] + negatives[lane], 1e-300);
        sums[lane] += gain * (positives[lane] / called);
      }
    }
  }
  add_up_to(thresholds.rows.size(), negatives);
  for (size_t lane = 0; lane < kWidth; ++lane) {
    const double pairs = 2.0 * positives[lane] * negatives[lane];
    out[lane] = kScore == RankScore::auc ? (pairs - sums[lane]) / pairs
                                         : sums[lane] / static_cast<double>(positives[lane]);
  }
}

template <size_t kWidth, class Tally, class Weight>
HWY_INLINE void scan_for(RankScore score, const Thresholds& thresholds, const Weight* weights,
                         double* out) {
  if (score == RankScore::auc) {
    scan_thresholds<RankScore::auc, kWidth, Tally>(thresholds, weights, out);
  } else {
    scan_thresholds<RankScore::average_precision, kWidth, Tally>(thresholds, weights, out);
  }
}

void scan_lanes(RankScore score, const Thresholds& thresholds, const uint8_t* counts, double* out) {
  scan_for<kLanes, int32_t>(score, thresholds, counts, out);
}

void scan_one(RankScore score, const Thresholds& thresholds, const double* weights, double* out) {
  scan_for<1, double>(score, thresholds, weights, out);
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(scan_lanes);
HWY_EXPORT(scan_one);

LaneValues rank_scores(RankScore score, const Thresholds& thresholds,
                       std::span<const LaneCounts> counts) {
  LaneValues scores;
  HWY_DYNAMIC_DISPATCH(scan_lanes)
  (score, thresholds, reinterpret_cast<const uint8_t*>(counts.data()), scores.data());
  return scores;
}

double rank_score(RankScore score, const Thresholds& thresholds, std::span<const double> weights) {
  double value = 0;
  HWY_DYNAMIC_DISPATCH(scan_one)(score, thresholds, weights.data(), &value);
  return value;
}

}  // namespace restrap
#endif
