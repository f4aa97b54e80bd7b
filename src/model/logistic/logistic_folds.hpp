#pragma once

#include "base/support/lazy.hpp"
#include "base/support/progress.hpp"
#include "model/logistic/logistic.hpp"

namespace restrap {

/// Logistic fits that each lack some of the signed rows. Several descend together from the whole
/// data's fit. Each keeps the second derivatives that it has there, so one pass over the rows gives
/// a step for all of them.
class LogisticFolds {
 public:
  static constexpr size_t kAtOnce = 16;

  struct Fold {
    RowList held;
    Vector penalties;  ///< of each coefficient; empty for none
  };

  /// Borrows the rows.
  LogisticFolds(const Matrix& rows, Vector whole_fit);

  /// The coefficients for up to kAtOnce folds, out of `all_folds` that will be asked for. They are
  /// empty for a fold that is too unlike the whole data, and needs a refit.
  std::vector<Vector> fit(std::span<const Fold> folds, size_t all_folds, Progress& progress) const;

 private:
  struct Descent;

  Descent start(const Fold& fold) const;
  double series_reach() const;
  Matrix third_derivatives() const;
  Matrix slopes_by_series(const Matrix& moves) const;
  Matrix slopes_by_rows(const Matrix& moves) const;

  const Matrix& rows_;
  Vector whole_fit_;
  LogLoss::Derivatives whole_;
  Lazy<double> reach_;
  Lazy<Matrix> third_;
};

}  // namespace restrap
