#pragma once

#include "kernel/rank_scan.hpp"
#include "statistic/leaf.hpp"
#include "statistic/variable.hpp"

namespace restrap {

/// The area under the ROC curve, with ties as half, or the step-wise average precision.
class RankedLeaf final : public Leaf {
 public:
  /// `truth` is 1 for the positive class, and `ranking` is that of the scores.
  RankedLeaf(RankScore score, const Values& truth, const Ranking& ranking);

  RankScore score() const { return score_; }
  const Thresholds& thresholds() const { return thresholds_; }

  double value(const Draw& draw) const override;
  bool without_each_row(const Draw& draw, std::span<double> out) const override;

 private:
  /// The weight of each class at one step.
  struct Tally {
    double higher;     ///< negatives above the step's score
    double negatives;  ///< at or above it
    double gained;     ///< positives at it
    double positives;  ///< at or above it
  };

  std::vector<Tally> tallies(const Draw& draw) const;
  void auc_without_each(const Draw& draw, std::span<double> out) const;
  void precision_without_each(const Draw& draw, std::span<double> out) const;
  /// Gives a step's three kinds of row their values.
  void fill(size_t step, const std::array<double, 3>& values, std::span<double> out) const;

  RankScore score_;
  Thresholds thresholds_;
};

}  // namespace restrap
