#pragma once

#include <functional>

#include "model/dataset.hpp"

// Each row here is signed: times 1 in the positive class, and -1 in the other. A row times the
// coefficients is then its margin, the log odds of its own class.
namespace restrap {

/// A fit has converged once no coefficient of scaled features moves by more than this.
inline constexpr double kConvergedStep = 1e-9;

/// Whether Newton's method can stop after a step of this size, whose square is about its error.
inline bool is_last_newton_step(double size) { return square(size) < kConvergedStep / 1000; }

Matrix signed_rows(Matrix x, std::span<const double> y);

/// Turns log odds into chances.
void to_chances(std::span<double> log_odds);

/// The total log loss of some rows. It borrows them, and their weights, which may be empty.
class LogLoss {
 public:
  struct Derivatives {
    Vector slope;  ///< downhill
    Matrix second;
  };
  /// What is added to the loss at some coefficients. It is convex.
  using Penalty = std::function<double(std::span<const double>)>;

  LogLoss(const Matrix& rows, std::span<const double> weights);

  Derivatives derivatives(std::span<const double> at) const;
  /// Takes a Newton step, or as much of it as goes downhill.
  Vector downhill(const Vector& from, std::span<const double> step, const Penalty& penalty) const;

 private:
  Derivatives narrow_derivatives(std::span<const double> at) const;
  double value(std::span<const double> at) const;

  const Matrix& rows_;
  std::span<const double> weights_;
  double largest_cell_;
};

struct LogisticFit {
  Vector coefficients;
  std::optional<Cholesky> curvature{};  ///< none if there is no finite optimum
  Vector last_step{};                   ///< then the direction in which the classes part
};

/// Newton's method on the log loss plus penalty/2 times the squares of all coefficients but the
/// first. The columns should be scaled alike.
LogisticFit fit_logistic(const Matrix& rows, std::span<const double> weights, double penalty,
                         Vector start);

/// What turns x into orthogonal columns with a mean square of 1. There, a singular curvature can
/// only mean that the classes are separated. Throws Unfit.
Matrix unit_variance_basis(const Matrix& x, std::span<const Range> categories);

/// The columns of x that carry a direction in which the classes part.
Unfit separation_along(const Matrix& x, Vector direction);

/// As `ridge_path`, for classes.
std::vector<Vector> logistic_path(const Matrix& x, std::span<const double> y,
                                  std::span<const double> penalties);

}  // namespace restrap
