#pragma once

#include <span>
#include <vector>

#include "base/simd/lanes.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {

enum class RankScore : uint8_t { auc, average_precision };

/// Rows by falling score, cut at each score that a positive row has.
struct Thresholds {
  /// Where, in `rows`, the rows end that this threshold lets through and the last did not.
  struct Step {
    Row higher_negatives;
    Row tied_negatives;
    Row positives;
  };

  std::vector<Row> rows;
  std::vector<Step> steps;
};

/// The score of each lane, where row r counts counts[r] times. NaN if it lacks a class it needs.
LaneValues rank_scores(RankScore score, const Thresholds& thresholds,
                       std::span<const LaneCounts> counts);

/// The same for one set of weights.
double rank_score(RankScore score, const Thresholds& thresholds, std::span<const double> weights);

}  // namespace restrap
