#include <memory>

#include "base/linalg/row_passes.hpp"
#include "base/simd/arithmetic.hpp"
#include "model/fits.hpp"
#include "model/linear/least_squares.hpp"

namespace restrap {
namespace {

// Each class's sum of rows. The intercept's column counts them.
class Centroids {
 public:
  Centroids(const Problem& problem, RowList rows)
      : x_(problem.features.x),
        response_(problem.response),
        sums_(response_.classes, x_.columns()),
        means_(sums_),
        zeros_(1, x_.columns()),
        ones_(padded_row(Vector(x_.columns(), 1))) {
    ones_[0][0] = 0;
    add(rows, 1);
  }

  /// Whether enough is left, without these rows, to outweigh the rounding that they leave behind.
  bool predict_without(const Centroids& whole, RowList held, Predicted out) {
    std::ranges::copy(whole.sums_.cells(sums_.rows()), sums_.data());
    squares_ = whole.squares_;
    add(held, -1);
    predict(held, out);
    return squares_ >= kWellConditioned * whole.squares_;
  }

  void predict(RowList test, Predicted out) {
    factors_.clear();
    for (size_t kind = 0; kind < sums_.rows(); ++kind) factors_.push_back(1 / sums_[kind][0]);
    weigh_rows(sums_, factors_, means_);
    for (size_t i = 0; i < test.size(); ++i) {
      double least = kInfinity;
      double before = 0;
      for (size_t kind = 0; kind < sums_.rows(); ++kind) {
        const double distance = sums_[kind][0] > 0 ? distance_of(test[i], means_[kind].data())
                                                   : std::numeric_limits<double>::max();
        out.values[i] = distance < least ? static_cast<double>(kind) : out.values[i];
        least = std::min(least, distance);
        if (!out.scores.empty()) out.scores[i] = std::exchange(before, distance) - distance;
      }
    }
  }

 private:
  double distance_of(size_t row, const double* from) const {
    return squared_distance(x_[row].data(), from, ones_.data(), x_.stride());
  }

  void add(RowList rows, double sign) {
    for (size_t i = 0; i < rows.size(); ++i) {
      mix(1, sums_[static_cast<size_t>(response_.values[rows[i]])], sign, x_[rows[i]], 0);
      squares_ += sign * distance_of(rows[i], zeros_.data());
    }
  }

  const Matrix& x_;
  const Response& response_;
  Matrix sums_;
  Matrix means_;
  Matrix zeros_;
  Matrix ones_;
  Vector factors_;
  double squares_ = 0;
};

}  // namespace

void fit_centroids(const Problem& problem, std::span<const Row> train, std::span<const Row> test,
                   Predicted out) {
  Centroids(problem, train).predict(test, out);
}

Predictor::Shortcut centroids_shortcut(const Problem& problem) {
  const auto whole =
      std::make_shared<const Centroids>(problem, RowList::all_of(problem.features.x));
  return [whole, &progress = problem.progress](const Round& round, const Loop& loop,
                                               Predictions& out, std::span<uint8_t> done) {
    if (round.training == Round::Training::all) {
      Centroids(*whole).predict(round.held, part_of(out, round.folds[0]));
      done[0] = 1;
    }
    if (round.training != Round::Training::rest) return;
    loop(done.size(), 1 + done.size() / 256, [&](Range folds) {
      Centroids own = *whole;
      for (size_t fold = folds.begin; fold < folds.end; ++fold) {
        progress.poll();
        const Predicted place = part_of(out, round.folds[fold]);
        done[fold] = own.predict_without(*whole, round.test(fold), place) ? 1 : 0;
      }
    });
  };
}

}  // namespace restrap
