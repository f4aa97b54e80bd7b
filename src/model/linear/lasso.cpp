// Coordinate descent on a growing set of columns, finished by solving for the coefficients that are
// not 0.
#include "model/linear/lasso.hpp"

#include <cmath>

#include "base/simd/margins.hpp"
#include "base/simd/reductions.hpp"
#include "model/logistic/logistic.hpp"

namespace restrap {
namespace {

// A quadratic with these second derivatives and this downhill slope at the coefficients, plus the
// penalty.
class QuadraticLasso {
 public:
  QuadraticLasso(const Matrix& second, Vector slope, Vector start, double penalty)
      : second_(second), slope_(std::move(slope)), at_(std::move(start)), penalty_(penalty) {}

  Vector solve(double tolerance, Progress& progress) {
    constexpr int kMostSweeps = 100'000;
    for (int sweeps = 1; sweeps < kMostSweeps && sweep() > tolerance; ++sweeps) {
      if (sweeps % 5 != 0) continue;
      progress.poll();
      while (!solve_with_signs_fixed()) continue;
    }
    return at_;
  }

 private:
  double penalty_of(size_t j) const { return j == 0 ? 0 : penalty_; }

  void move(size_t j, double to) {
    const double change = to - at_[j];
    if (change == 0) return;
    at_[j] = to;
    const auto column = second_[j];
    for (size_t i = 0; i < slope_.size(); ++i) slope_[i] -= change * column[i];
  }

  // Returns the largest slope that it removed.
  double sweep() {
    double largest = 0;
    for (size_t j = 0; j < at_.size(); ++j) {
      if (!(second_[j][j] > 0)) continue;
      const double pull = slope_[j] + second_[j][j] * at_[j];
      const double to =
          std::copysign(std::max(0.0, std::abs(pull) - penalty_of(j)), pull) / second_[j][j];
      largest = std::max(largest, std::abs(to - at_[j]) * second_[j][j]);
      move(j, to);
    }
    return largest;
  }

  // Goes towards the optimum for the present signs. False if a coefficient reached 0 on the way.
  bool solve_with_signs_fixed() {
    std::vector<size_t> active;
    Vector right;
    for (size_t j = 0; j < at_.size(); ++j) {
      if (j > 0 && at_[j] == 0) continue;
      active.push_back(j);
      right.push_back(slope_[j] - std::copysign(penalty_of(j), at_[j]));
    }
    Matrix system(active.size(), active.size());
    for (size_t a = 0; a < active.size(); ++a) {
      for (size_t b = 0; b < active.size(); ++b) system[a][b] = second_[active[a]][active[b]];
      system[a][a] *= 1 + 1e-11;  // dependent columns then step on until one of them reaches 0
    }
    const auto factor = Cholesky::of(system, diagonal_of(system), 0);
    if (!factor) return true;
    const Vector step = factor->solve(right);
    double length = 1;
    size_t stopped = 0;
    for (size_t a = 1; a < active.size(); ++a) {
      const double to_zero = -at_[active[a]] / step[a];
      if (to_zero > 0 && to_zero < length) std::tie(length, stopped) = std::pair(to_zero, a);
    }
    for (size_t a = 0; a < active.size(); ++a) {
      move(active[a], a > 0 && a == stopped ? 0 : at_[active[a]] + length * step[a]);
    }
    return stopped == 0;
  }

  const Matrix& second_;
  Vector slope_;
  Vector at_;
  double penalty_;
};

// How small a slope counts as 0, from the columns' products with the response.
double tolerance_for(std::span<const double> slopes) {
  return 1e-11 * largest_distance(slopes.subspan(1), 0);
}

// `sums` has the columns' cross-products, and last those of the response.
Vector descend_squares(const Matrix& sums, const Vector& start, double penalty, double tolerance,
                       Progress& progress) {
  Vector slope = times(sums, start);
  slope.pop_back();
  for (size_t a = 0; a < slope.size(); ++a) slope[a] = sums[slope.size()][a] - slope[a];
  return QuadraticLasso(sums, std::move(slope), start, penalty).solve(tolerance, progress);
}

class LassoPath {
 public:
  LassoPath(const Matrix& x, const Response& y, Progress& progress)
      : y_(y),
        signed_(y.classes > 0 ? signed_rows(x, y.values) : Matrix()),
        x_(y.classes > 0 ? signed_ : x),
        tolerance_(tolerance_for(times(y.values, x))),
        progress_(progress) {
    gather();
  }

  Vector fit(double penalty) {
    penalty *= static_cast<double>(x_.rows());
    do {
      at_ = y_.classes > 0 ? descend_log_loss(penalty)
                           : descend_squares(sums_, at_, penalty, tolerance_, progress_);
    } while (admit_columns(penalty));
    Vector coefficients(x_.columns());
    for (size_t a = 0; a < working_.size(); ++a) coefficients[working_[a]] = at_[a];
    return coefficients;
  }

 private:
  void gather() {
    at_.resize(working_.size());
    picked_ = Matrix(x_.rows(), working_.size());
    for (size_t row = 0; row < x_.rows(); ++row) {
      for (size_t a = 0; a < working_.size(); ++a) picked_[row][a] = x_[row][working_[a]];
    }
    if (y_.classes == 0) sums_ = cross_products(picked_, RowList::all_of(picked_), {y_.values});
  }

  Vector descend_log_loss(double penalty) const {
    constexpr int kMostSteps = 100;
    const LogLoss loss(picked_, {});
    const auto cost = [&](std::span<const double> at) {
      double sum = 0;
      for (const double coefficient : at.subspan(1)) sum += penalty * std::abs(coefficient);
      return sum;
    };
    Vector at = at_;
    for (int steps = 0; steps < kMostSteps; ++steps) {
      auto [slope, second] = loss.derivatives(at);
      Vector step =
          QuadraticLasso(second, std::move(slope), at, penalty).solve(tolerance_, progress_);
      std::ranges::transform(step, at, step.begin(), std::minus());
      at = loss.downhill(at, step, cost);
      if (square(largest_distance(step, 0)) < kConvergedStep / 10) break;
    }
    return at;
  }

  // Adds the columns that pull hardest past the penalty. False if there are none.
  bool admit_columns(double penalty) {
    constexpr size_t kMostAtOnce = 30;
    if (working_.size() == x_.columns()) return false;
    Vector residuals = times(picked_, at_);
    if (y_.classes > 0) to_miss_chances(residuals);
    for (size_t row = 0; y_.classes == 0 && row < residuals.size(); ++row) {
      residuals[row] = y_.values[row] - residuals[row];
    }
    Vector slopes = times(residuals, x_);
    for (const size_t j : working_) slopes[j] = 0;
    std::vector<std::pair<double, size_t>> strongest;
    for (size_t j = 1; j < slopes.size(); ++j) {
      if (std::abs(slopes[j]) > penalty) strongest.emplace_back(-std::abs(slopes[j]), j);
    }
    if (strongest.empty()) return false;
    std::ranges::sort(strongest);
    strongest.resize(std::min(strongest.size(), kMostAtOnce));
    for (const auto& each : strongest) working_.push_back(each.second);
    gather();
    return true;
  }

  const Response& y_;
  Matrix signed_;
  const Matrix& x_;
  double tolerance_;
  Progress& progress_;
  std::vector<size_t> working_ = {0};
  Matrix picked_;  // the working columns
  Matrix sums_;    // their cross-products with each other and the response
  Vector at_;      // their coefficients
};

}  // namespace

std::vector<Vector> lasso_path(const Matrix& x, const Response& y,
                               std::span<const double> penalties, Progress& progress) {
  LassoPath lasso(x, y, progress);
  std::vector<Vector> path;
  for (const double penalty : penalties) path.push_back(lasso.fit(penalty));
  return path;
}

std::vector<Vector> lasso_path(const Matrix& sums, std::span<const double> penalties,
                               Progress& progress) {
  const size_t k = sums.rows() - 1;
  const double tolerance = tolerance_for(sums[k].first(k));
  std::vector<Vector> path;
  for (const double penalty : penalties) {
    path.push_back(descend_squares(sums, path.empty() ? Vector(k) : path.back(),
                                   penalty * sums[0][0], tolerance, progress));
  }
  return path;
}

}  // namespace restrap
