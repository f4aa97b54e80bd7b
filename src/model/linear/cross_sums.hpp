#pragma once

#include "model/pipeline.hpp"

namespace restrap {

/// Least squares, ridge and the lasso from the cross-products of some rows, which is all that they
/// need of them. Each step gives nothing where it would lose precision.
class CrossSums {
 public:
  /// The response is measured from `origin`, a typical value of it.
  CrossSums(const Problem& problem, RowList rows, double origin);

  const Matrix& sums() const { return sums_; }
  double origin() const { return origin_; }
  void add(const CrossSums& other);
  /// Those of the rows that are not among the part's.
  CrossSums without(const CrossSums& part) const;

  /// With each feature's penalty times its variance, taken over this many rows.
  std::optional<Cholesky> factor(double penalty, double rows) const;
  /// For each penalty, a row of coefficients for the features as they are.
  std::optional<Matrix> path(std::span<const double> penalties) const;
  bool predict(double penalty, RowList test, std::span<double> out) const;
  /// Of each row of another's path, on these rows.
  Vector squared_errors(const Matrix& path) const;

 private:
  std::optional<Vector> spreads() const;
  std::optional<Matrix> lasso(std::span<const double> penalties) const;

  const Problem* problem_;
  double origin_;
  Matrix sums_;     ///< of the features, and last the response
  Vector squares_;  ///< the diagonal before anything was taken away, which sets the rounding
};

}  // namespace restrap
