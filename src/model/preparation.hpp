#pragma once

#include "model/dataset.hpp"

// What happens to the features before a fit. It learns from the training rows alone.
namespace restrap {

/// The means and variances, with divisor n, of x's columns over some rows.
class ColumnVariances {
 public:
  ColumnVariances(const Matrix& x, RowList rows);
  /// Over all rows of features that are measured from their origins.
  explicit ColumnVariances(const Matrix& x);

  /// Those of the other rows, unless taking these away would leave little but rounding.
  std::optional<ColumnVariances> without(RowList held) const;
  double mean(size_t column) const {
    return (origin_ != nullptr ? origin_[column] : 0) + sums_[0][column] / rows_;
  }
  /// Exactly 0 for a column that never varies.
  double variance(size_t column) const {
    return std::max(0.0, sums_[1][column] - square(sums_[0][column]) / rows_) / rows_;
  }

 private:
  ColumnVariances(const Matrix& x, RowList rows, const double* origin);

  const Matrix* x_;
  const double* origin_;  ///< one of the rows, or none
  double rows_;
  Matrix sums_;
};

/// Centres each column on some rows, and divides it by its standard deviation there. A column that
/// never varies becomes 0, and the intercept's stays as it is.
struct Scaling {
  Scaling(const Matrix& x, RowList rows);

  Matrix applied(const Matrix& x, RowList rows) const;

  Matrix centres;
  Matrix factors;
};

/// Each feature's share of variance that the response of these rows explains, for numbers times
/// their own sum of squares; -1 if it has no variance. Both F and the correlation rise with it.
Vector explained_shares(const Matrix& x, std::span<const Row> train, Response trained);

/// The intercept's column and the `count` features with the largest ANOVA F, or for numbers the
/// largest absolute correlation, in their order. Ties go to the earlier feature.
Features select_features(const Features& all, const Response& response, std::span<const Row> train,
                         size_t count);

struct Prepared {
  Matrix train;
  Matrix test;
};

/// Scaled by the training rows.
Prepared prepare(const Matrix& x, std::span<const Row> train, std::span<const Row> test);

/// In place of that, at most one column for each training row, with the same products between
/// training rows and any row. A ridge fit predicts the same from them.
Prepared narrowed(const Matrix& x, std::span<const Row> train, std::span<const Row> test);

}  // namespace restrap
