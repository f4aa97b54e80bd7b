#pragma once

#include "base/simd/rank_scan.hpp"
#include "statistic/leaves/leaf.hpp"
#include "statistic/variable.hpp"

namespace restrap {

/// The area under the ROC curve, with ties as half, or the step-wise average precision.
class RankedLeaf final : public Leaf {
 public:
  /// `truth` is 1 for the positive class, and `ranking` is that of the scores.
  RankedLeaf(RankScore score, const Values& truth, const Ranking& ranking);

  RankScore score() const { return score_; }
  /// With each row's unit in place of the row.
  Thresholds thresholds_of_units(const Design& design) const;

  double value(const Draw& draw) const override;
  bool without_each_row(const Draw& draw, std::span<double> out) const override;
  bool without_each_cluster(const Draw& observed, std::span<double> out) const override;
  bool recompute_together(const Draw& draw, Progress& progress,
                          std::span<double> out) const override;

 private:
  /// The weight of each class at one step.
  struct Tally {
    double higher;     ///< negatives above the step's score
    double negatives;  ///< at or above it
    double gained;     ///< positives at it
    double positives;  ///< at or above it
  };

  std::vector<Tally> tallies(const Draw& draw) const;
  /// Pairs of a positive and a negative row, and how many the positive one wins.
  struct Contest {
    double positives;
    double negatives;
    double wins;

    double auc() const { return positives * negatives > 0 ? wins / (positives * negatives) : kNaN; }
    /// Takes away so many copies of a row that has this share in the wins.
    void remove(bool is_positive, double copies, double placement);
  };

  /// Also gives each row its share in the wins.
  Contest contest(const Draw& draw, std::span<double> placements) const;
  void precision_without_each(const Draw& draw, std::span<double> out) const;
  /// Gives a step's three kinds of row their values.
  void fill(size_t step, const std::array<double, 3>& values, std::span<double> out) const;

  RankScore score_;
  Values truth_;
  const Ranking& ranking_;
  Thresholds thresholds_;
};

}  // namespace restrap
