// The pairs bootstrap of rows or clusters, in strata, for a whole batch at once. Each pass over the
// rows draws the same counts again.
#include <cmath>
#include <memory>

#include "base/linalg/row_passes.hpp"
#include "base/simd/arithmetic.hpp"
#include "base/simd/margins.hpp"
#include "design/schemes/covariance.hpp"
#include "design/schemes/lane_draws.hpp"
#include "method/regression/coefficient_batches.hpp"
#include "model/linear/lane_fits.hpp"
#include "model/logistic/logistic.hpp"

namespace restrap {
namespace {

struct Shared {
  explicit Shared(const Regression& of) : sparse(of.rows()) {
    const size_t cells = pair_index(of.size() + 1, 0);
    const Design& design = of.design();
    if (of.is_logistic() || !design.clustered() || design.units() * cells > kMostCellsKept) return;
    cluster_products = Matrix(design.units(), cells);
    write_unit_products(of, cluster_products.from());
  }

  LaneRows::Sparse sparse;
  Matrix cluster_products;  // of least squares, if they are kept
};

class PairsOfUnits {
 public:
  PairsOfUnits(const Regression& regression, const Design& design, const Key& key,
               Progress& progress)
      : shared_(std::make_shared<const Shared>(regression)),
        regression_(regression),
        design_(design),
        progress_(progress),
        k_(regression.size()),
        rows_(regression.rows(), shared_->sparse),
        draws_(design_, key),
        row_weights_(kLanes, kLanes),
        pulls_(row_weights_),
        weighted_(row_weights_) {}

  CoefficientBatch operator()(Batch batch) {
    draws_.start(batch.index);
    return regression_.is_logistic() ? fit_classes(batch) : fit_numbers();
  }

 private:
  enum class State : uint8_t { running, converged, separated, lost };

  CoefficientBatch fit_numbers() {
    Matrix sums(pair_index(k_ + 1, 0), kLanes);
    if (const Matrix& products = shared_->cluster_products; products.rows() > 0) {
      each_unit_tile([&](Range units, const Matrix& weights) {
        add_product(products.slice(units.begin, units.size()).transposed(), weights.all(),
                    sums.from());
      });
    } else {
      each_row_tile([&](Range rows, const Matrix& weights) {
        rows_.add_squares(rows, weights, k_ + 1, sums);
      });
    }
    const Matrix scores = scores_in(sums, k_);
    const LaneInverse inverse(std::move(sums), regression_.back(), kLeastPivot);
    const Matrix solutions = inverse.times(scores);
    return results(solutions, residual_weights(solutions), inverse);
  }

  // Plain Newton steps from the whole data's fit. The loss is convex, so a lane that comes to rest
  // has found the optimum. One that does not is left to the careful fit.
  CoefficientBatch fit_classes(Batch batch) {
    constexpr int kMostSteps = 14;
    Matrix at(k_, kLanes);
    for (size_t j = 0; j < k_; ++j) std::ranges::fill(at[j], regression_.whole().solution[j]);
    Matrix moves = at;
    std::array<State, kLanes> states{};
    std::optional<LaneInverse> inverse;
    for (int steps = 0; steps < kMostSteps && std::ranges::count(states, State::running) > 0;
         ++steps) {
      inverse = take_newton_step(at, states);
    }
    std::ranges::transform(at.cells(), moves.cells(), moves.data(), std::minus());
    CoefficientBatch found = results(moves, at, *inverse);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      if (states[lane] == State::separated) {
        for (size_t j = 0; j < k_; ++j) found.changes[j][lane] = kNaN;
      } else if (states[lane] != State::converged) {
        found.refit(regression_, draws_.draw_of(lane), lane);
      }
    }
    return found;
  }

  LaneInverse take_newton_step(Matrix& at, std::span<State> states) {
    const Vector ones(kLanes, 1);
    Matrix slopes(k_, kLanes);
    Matrix second(pair_index(k_, 0), kLanes);
    Matrix misses(1, kLanes);
    each_row_tile([&](Range rows, const Matrix& weights) {
      rows_.times(rows, at, pulls_);
      to_pulls(pulls_.cells(rows.size()), weights.cells(rows.size()), weighted_.cells());
      rows_.add_scores(rows, pulls_, slopes);
      add_product(as_row({ones.data(), rows.size()}), pulls_.all(), misses.from());
      rows_.add_squares(rows, weighted_, k_, second);
    });
    LaneInverse inverse(std::move(second), regression_.back(), 1e-9 * regression_.observations());
    const Matrix step = inverse.times(slopes);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (states[lane] != State::running) continue;
      double size = 0;
      for (size_t j = 0; j < k_; ++j) {
        size = std::max(size, std::abs(step[j][lane]));
        at[j][lane] += step[j][lane];
      }
      // With so few misses in all, every drawn row is on its own side.
      if (misses[0][lane] < 0.5) {
        states[lane] = State::separated;
      } else if (inverse.is_singular(lane)) {
        states[lane] = State::lost;
      } else if (is_last_newton_step(size)) {
        states[lane] = State::converged;
      }
    }
    return inverse;
  }

  // The rows times `at` are the residuals, or the margins.
  CoefficientBatch results(const Matrix& moves, const Matrix& at, const LaneInverse& inverse) {
    CoefficientBatch found{product(regression_.back().all(), moves),
                           sandwich_errors(regression_.back(), inverse, score_covariances(at),
                                           regression_.variance_correction())};
    inverse.mark_unknown(found.changes);
    return found;
  }

  // As `sampling_covariances`. With one stratum the scores add up to 0, and need no centring.
  Matrix score_covariances(const Matrix& at) {
    Matrix all(pair_index(k_, 0), kLanes);
    Matrix squares = all;
    Matrix sums(design_.strata.size() > 1 ? k_ : 0, kLanes);
    for (size_t stratum = 0; stratum < design_.strata.size(); ++stratum) {
      const double units = design_.independent_units(design_.strata[stratum]);
      if (units <= 1) continue;
      squares.clear();
      sums.clear();
      draws_.each_tile(stratum, [&](Range some, const Matrix& weights) {
        progress_.poll();
        design_.clustered() ? add_clusters(some, weights, at, sums, squares)
                            : add_rows(some, weights, at, sums, squares);
      });
      LaneValues share;
      share.fill(-1 / units);
      add_pairs(sums, sums.rows(), share, squares);
      add_times(all, units / (units - 1), squares);
    }
    return all;
  }

  void find_pulls(Range rows, const Matrix& at) {
    rows_.times(rows, at, pulls_);
    if (regression_.is_logistic()) to_miss_chances(pulls_.cells(rows.size()));
  }

  void add_rows(Range rows, const Matrix& weights, const Matrix& at, Matrix& sums,
                Matrix& squares) {
    find_pulls(rows, at);
    const size_t cells = rows.size() * kLanes;
    apply(Op::multiply, pulls_.data(), weights.data(), weighted_.data(), cells);
    if (sums.rows() > 0) rows_.add_scores(rows, weighted_, sums);
    apply(Op::multiply, pulls_.data(), weighted_.data(), row_weights_.data(), cells);
    rows_.add_squares(rows, row_weights_, k_, squares);
  }

  void add_clusters(Range units, const Matrix& weights, const Matrix& at, Matrix& sums,
                    Matrix& squares) {
    Matrix scores(k_, kLanes);
    for (size_t unit = units.begin; unit < units.end; ++unit) {
      scores.clear();
      in_tiles(design_.clusters[unit], kLanes, [&](Range rows) {
        find_pulls(rows, at);
        if (!design_.counts.empty())
          weigh_rows(pulls_, rows.of<const double>(design_.counts), pulls_);
        rows_.add_scores(rows, pulls_, scores);
      });
      const auto drawn = weights[unit - units.begin];
      add_pairs(scores, k_, drawn, squares);
      for (size_t j = 0; j < sums.rows(); ++j) {
        for (size_t lane = 0; lane < kLanes; ++lane) sums[j][lane] += drawn[lane] * scores[j][lane];
      }
    }
  }

  void each_unit_tile(const LaneDraws::Use& use) {
    for (size_t stratum = 0; stratum < design_.strata.size(); ++stratum) {
      draws_.each_tile(stratum, [&](Range units, const Matrix& weights) {
        progress_.poll();
        use(units, weights);
      });
    }
  }

  void each_row_tile(const LaneDraws::Use& use) {
    if (!design_.clustered()) return each_unit_tile(use);
    each_unit_tile([&](Range units, const Matrix& weights) {
      size_t unit = units.begin;
      const Range all = {design_.clusters[unit].begin, design_.clusters[units.end - 1].end};
      in_tiles(all, kLanes, [&](Range rows) {
        std::array<Row, kLanes> owners;
        for (size_t row = rows.begin; row < rows.end; ++row) {
          if (row == design_.clusters[unit].end) ++unit;
          owners[row - rows.begin] = unit - units.begin;
        }
        copy_rows(weights, std::span<const Row>(owners).first(rows.size()), row_weights_.from());
        if (!design_.counts.empty()) {
          weigh_rows(row_weights_, rows.of<const double>(design_.counts), row_weights_);
        }
        progress_.poll();
        use(rows, row_weights_);
      });
    });
  }

  std::shared_ptr<const Shared> shared_;
  const Regression& regression_;
  const Design& design_;
  Progress& progress_;
  size_t k_;
  LaneRows rows_;
  LaneDraws draws_;
  Matrix row_weights_;
  Matrix pulls_;
  Matrix weighted_;
};

}  // namespace

CoefficientRoute pairs_of_units(const Regression& regression, const Design& design, const Key& key,
                                Progress& progress) {
  if (!LaneDraws::suits(design) || regression.size() > kMostCoefficientsInLanes) return {};
  return PairsOfUnits(regression, design, key, progress);
}

}  // namespace restrap
