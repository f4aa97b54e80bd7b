#pragma once

#include "inference/confidence.hpp"
#include "statistic/metric.hpp"

// Intervals for metrics that need no resampling.
namespace restrap {

/// For a metric whose form is a share, or rises with one as F1 does.
Limits share_limits(Metric::Form form, const Part& part, const Confidence& confidence);

/// How well scores rank two classes. The part's first column is the truth.
class ScoredClasses {
 public:
  ScoredClasses(const Part& part, double estimate, bool is_auc);

  /// About how many rows of the smaller class are on the wrong side.
  double mistakes() const;
  /// Resamples cannot show mistakes that the sample happens to lack, but this allows for them. For
  /// the AUC it is widened if the estimate's standard `error` is more than its formula expects.
  Limits limits(double error) const;

 private:
  double estimate_;
  bool is_auc_;
  double positives_;
  double negatives_;
};

}  // namespace restrap
