#pragma once

#include "base/linalg/matrix.hpp"
#include "base/simd/lanes.hpp"

namespace restrap {

/// A ridge fit to all the rows, with the penalty that the features' variances give it.
struct WholeRidge {
  Matrix inverse;  ///< of the penalised cross-products
  std::vector<double> coefficients;
  std::vector<double> means;  ///< of the columns
  /// Without a row, a column's penalty is less by this times the row's squared distance from the
  /// column's mean.
  double shrinkage;
  double tolerance;   ///< of a prediction
  double least_left;  ///< of one minus a leverage
};

/// Predicts each of some rows by the fit without it, a row in each lane.
class Leverages {
 public:
  explicit Leverages(const WholeRidge& whole);

  /// Turns the responses of up to kLanes rows of x into predictions, or NaN where a refit is
  /// needed.
  void predict(const Matrix& x, RowList rows, LaneValues& y);

  struct Scratch {
    Matrix z;       ///< the rows
    Matrix u;       ///< the inverse times them
    Matrix first;   ///< the coefficients, in every lane
    Matrix change;  ///< the inverse times `pull`
    Matrix pull;    ///< the fall in the penalties, times the series' last term
  };

 private:
  const WholeRidge& whole_;
  Scratch scratch_;
};

}  // namespace restrap
