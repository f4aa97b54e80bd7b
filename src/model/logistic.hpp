#pragma once

#include "model/dataset.hpp"

// Each row here is signed: times 1 in the positive class, and -1 in the other. A row times the
// coefficients is then its margin, the log odds of its own class.
namespace restrap {

/// A fit has converged once no coefficient of scaled features moves by more than this.
inline constexpr double kConvergedStep = 1e-9;

Matrix signed_rows(Matrix x, std::span<const double> y);

/// Turns log odds into chances.
void to_chances(std::span<double> log_odds);

/// The log loss at some coefficients, with what its derivatives need of each row.
struct LogisticPoint {
  /// `weights` may be empty.
  LogisticPoint(const Matrix& rows, std::span<const double> weights, Vector at);

  Vector coefficients;
  double loss;
  Vector pulls;       ///< these times the rows add up to the loss's downhill slope
  Vector curvatures;  ///< the weights of its second derivatives
};

struct LogisticFit {
  LogisticPoint point;
  std::optional<Cholesky> curvature{};  ///< none if there is no finite optimum
  Vector last_step{};                   ///< then the direction in which the classes part
};

/// Newton's method on the log loss plus penalty/2 times the squares of all coefficients but the
/// first. The columns should be scaled alike.
LogisticFit fit_logistic(const Matrix& rows, std::span<const double> weights, double penalty,
                         Vector start);

/// What turns x into orthogonal columns with a mean square of 1. There, a singular curvature can
/// only mean that the classes are separated. Throws Unfit.
Matrix unit_variance_basis(const Matrix& x);

/// The columns of x that carry a direction in which the classes part.
Unfit separation_along(const Matrix& x, Vector direction);

/// As `ridge_path`, for classes.
std::vector<Vector> logistic_path(const Matrix& x, std::span<const double> y,
                                  std::span<const double> penalties);

}  // namespace restrap
