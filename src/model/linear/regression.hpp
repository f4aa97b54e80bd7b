#pragma once

#include "model/dataset.hpp"

namespace restrap {

/// Least squares or logistic regression on all the data, in an orthogonal basis of its k columns.
/// Every resample is then a well-conditioned problem, whatever the columns were.
class Regression {
 public:
  /// A fit under some weights. What they leave undetermined is NaN.
  struct Refit {
    Vector changes;   ///< in the coefficients
    Vector solution;  ///< in the basis
    Matrix slopes;    ///< of each coefficient, by the basis' scores
  };

  /// The rows lie as `design` says. With `condenses`, each large cluster of a least-squares fit
  /// becomes k + 1 rows with the same cross-products.
  Regression(const Features& features, const Response& response, Design design, bool condenses);

  bool is_logistic() const { return is_logistic_; }
  size_t size() const { return estimates_.size(); }
  double observations() const { return observations_; }
  const Vector& estimates() const { return estimates_; }
  const Design& design() const { return design_; }
  /// The basis and then the residual, which has a norm of 1 or 0; if logistic, the signed basis.
  const Matrix& rows() const { return rows_; }
  /// Turns a solution in the basis into a change in the coefficients.
  const Matrix& back() const { return back_; }

  /// The fit to the data as observed.
  const Refit& whole() const { return whole_; }
  Refit refit(const Draw& draw) const;
  /// Of least squares, from the weighted cross-products of `rows()`.
  Refit refit(const Matrix& sums) const;
  /// From a solution in the basis.
  Vector changes_to(Vector solution) const;
  /// For each coefficient, what one more copy of each unit adds to it.
  std::vector<Vector> influences(const Design& design, const Refit& refit) const;
  /// Sandwich standard errors under the draw's design: HC1 for rows and CR1 for clusters.
  Vector errors(const Draw& draw, const Refit& refit) const;
  /// The textbook standard errors, which take the model to be right.
  Vector model_errors() const;
  /// (n - 1)/(n - k), by which the sandwich makes up for the fit.
  double variance_correction() const;

 private:
  void fit_least_squares(const Features& features, const Response& response);
  void fit_classes(const Features& features, const Response& response);
  void condense();
  void restore_origins(const Features& features);
  Vector residuals(const Refit& refit) const;

  Design design_;
  double observations_;
  bool is_logistic_;
  Matrix rows_;
  Matrix back_;
  Vector estimates_;
  Refit whole_;
  bool fits_exactly_ = false;
};

}  // namespace restrap
