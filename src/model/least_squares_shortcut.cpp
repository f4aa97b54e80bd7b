#include <cmath>
#include <memory>

#include "kernel/lane_algebra.hpp"
#include "kernel/reductions.hpp"
#include "model/least_squares.hpp"
#include "model/shortcuts.hpp"

namespace restrap {
namespace {

// The whole data's cross-products, from which each fold's are taken away.
class WholeSums {
 public:
  WholeSums(const Matrix& of, std::span<const double> response, double ridge)
      : x(of),
        y(response.begin(), response.end()),
        centre(total(y) / static_cast<double>(y.size())),
        penalty(ridge) {
    for (double& value : y) value -= centre;
    sums = cross_products(x, first_rows(x.rows()), y);
    squares = diagonal_of(sums);
  }

  // With each feature's penalty times its variance, for that many rows.
  std::optional<Cholesky> factor(Matrix of, double rows) const {
    const size_t k = x.columns();
    if (of[k][k] < kWellConditioned * squares[k]) return std::nullopt;
    for (size_t j = 1; j < k; ++j) {
      const double spread = of[j][j] - square(of[0][j]) / of[0][0];
      if (!(spread > kWellConditioned * squares[j])) return std::nullopt;
      of[j][j] += penalty * spread / rows;
    }
    return Cholesky::of(of, std::span(squares).first(k), kWellConditioned);
  }

  bool predict_without(std::span<const Row> held, std::span<const Row> test,
                       std::span<double> out) const {
    Matrix rest = cross_products(x, held, y);
    const auto cells = rest.cells();
    for (size_t at = 0; at < cells.size(); ++at) cells[at] = sums.data()[at] - cells[at];
    const auto solver = factor(rest, rest[0][0]);
    if (!solver) return false;
    Vector coefficients = solver->solve(rest[x.columns()]);
    coefficients[0] += centre;
    row_products(x, test, coefficients, out);
    return true;
  }

  const Matrix& x;
  Vector y;
  double centre;
  double penalty;
  Matrix sums;
  Vector squares;
};

// Leave-one-out from leverages, for a row in each lane. Without its row the features' variances,
// and so the penalty, are smaller by a diagonal E. That adds a Neumann series to the usual formula,
// which is summed until a bound on the rest is lost in rounding.
class Leverages {
 public:
  Leverages(const WholeSums& whole, const Cholesky& factor)
      : whole_(whole),
        inverse_(factor.inverse()),
        coefficients_(factor.solve(whole.sums[inverse_.rows()])),
        diagonal_(diagonal_of(inverse_)),
        z_(inverse_.rows(), kLanes),
        u_(z_),
        shrink_(z_),
        change_(z_),
        pull_(z_) {
    for (const double sum : whole.sums[0].first(z_.rows())) means_.push_back(sum / rows());
  }

  void predict(std::span<const Row> held, std::span<double> out, std::span<uint8_t> done) {
    const size_t k = z_.rows();
    std::array<const double*, kLanes> rows{};
    for (size_t lane = 0; lane < held.size(); ++lane) rows[lane] = whole_.x[held[lane]].data();
    lines_to_columns({rows.data(), held.size()}, LaneValues{}.data(), k, z_.data(), kLanes);
    u_.clear();
    add_product(inverse_.all(), z_.all(), u_);
    const LaneValues leverages = lane_dots(z_, u_, k);
    const Vector fitted = times(coefficients_, z_);
    LaneValues gains{};
    LaneValues misses{};
    for (size_t lane = 0; lane < held.size(); ++lane) {
      done[lane] = 1 - leverages[lane] > 100 * kWellConditioned ? 1 : 0;
      gains[lane] = done[lane] != 0 ? 1 / (1 - leverages[lane]) : 0;
      misses[lane] = (fitted[lane] - whole_.y[held[lane]]) * gains[lane];
      out[lane] = fitted[lane] + leverages[lane] * misses[lane] + whole_.centre;
    }
    if (whole_.penalty > 0) rescale(gains, misses, out, done);
  }

 private:
  double rows() const { return whole_.sums[0][0]; }

  void rescale(const LaneValues& gains, const LaneValues& misses, std::span<double> out,
               std::span<uint8_t> done) {
    constexpr int kMostTerms = 12;
    const size_t k = z_.rows();
    const double tolerance = 1e-12 * std::sqrt(whole_.squares[k] / rows());
    squared_distances(z_, means_, whole_.penalty * rows() / square(rows() - 1), shrink_);
    const Vector traces = times(diagonal_, shrink_);
    multiply_cells(shrink_, u_, pull_);
    const LaneValues reach = lane_dots(u_, pull_, k);
    for (size_t j = 0; j < k; ++j) std::ranges::fill(change_[j], coefficients_[j]);
    add_scaled_lanes(u_, misses, change_);
    for (int terms = 1;; ++terms) {
      multiply_cells(shrink_, change_, pull_);
      LaneValues added = lane_dots(u_, pull_, k);
      const LaneValues sizes = lane_dots(change_, pull_, k);
      bool is_settled = true;
      for (size_t lane = 0; lane < out.size(); ++lane) {
        added[lane] *= gains[lane];
        out[lane] += added[lane];
        const double ratio = traces[lane] * gains[lane];
        const bool is_small =
            square(2 * ratio * gains[lane]) * reach[lane] * sizes[lane] <= square(tolerance);
        if (ratio > 0.5 || (!is_small && terms == kMostTerms)) done[lane] = 0;
        is_settled = is_settled && (is_small || done[lane] == 0);
      }
      if (is_settled) return;
      change_.clear();
      add_product(inverse_.all(), pull_.all(), change_);
      add_scaled_lanes(u_, added, change_);
    }
  }

  const WholeSums& whole_;
  Matrix inverse_;
  Vector coefficients_;
  Vector diagonal_;
  Vector means_;
  Matrix z_;       // the rows
  Matrix u_;       // the inverse times them
  Matrix shrink_;  // E
  Matrix change_;  // the series' last term in the coefficients
  Matrix pull_;    // E times that
};

void leave_each_out(const WholeSums& whole, const Round& round, const Loop& loop,
                    std::span<double> out, std::span<uint8_t> done) {
  constexpr size_t kRowsInJob = 64 * kLanes;
  const auto factor = whole.factor(whole.sums, whole.sums[0][0] - 1);
  if (!factor) return;
  const Leverages prototype(whole, *factor);
  loop((out.size() + kRowsInJob - 1) / kRowsInJob, [&](size_t job) {
    Leverages leverages = prototype;
    const size_t end = std::min(out.size(), (job + 1) * kRowsInJob);
    for (size_t first = job * kRowsInJob; first < end; first += kLanes) {
      const Range tile = {first, std::min(end, first + kLanes)};
      leverages.predict(tile.of(std::span(round.held)), tile.of(out), tile.of(done));
    }
  });
}

}  // namespace

Predictor::Shortcut least_squares_shortcut(const Matrix& x, std::span<const double> y,
                                           double penalty, Progress& progress) {
  return [whole = std::make_shared<const WholeSums>(x, y, penalty), &progress](
             const Round& round, const Loop& loop, Predictions& out, std::span<uint8_t> done) {
    if (round.training == Round::Training::first) return;
    const bool holds_out = round.training == Round::Training::rest;
    if (holds_out && round.held.size() == done.size()) {
      leave_each_out(*whole, round, loop, out.values, done);
    }
    std::vector<Row> left = first_rows(done.size());
    std::erase_if(left, [&](Row fold) { return done[fold] != 0; });
    loop(left.size(), [&](size_t index) {
      progress.poll();
      const auto test = round.test(left[index]);
      const auto values = part_of(out, round.folds[left[index]]).values;
      done[left[index]] =
          whole->predict_without(holds_out ? test : test.first(0), test, values) ? 1 : 0;
    });
  };
}

}  // namespace restrap
