#include "method/regression/wild.hpp"

#include <cstring>

#include "base/linalg/lane_algebra.hpp"
#include "base/linalg/row_passes.hpp"
#include "base/simd/arithmetic.hpp"
#include "base/simd/indices.hpp"
#include "base/simd/reductions.hpp"
#include "base/simd/tails.hpp"
#include "engine/distribute.hpp"
#include "model/linear/lane_fits.hpp"

namespace restrap {
namespace {

// Each unit's sums of the basis times a residual.
Matrix scores_of(const Regression& regression, std::span<const double> residuals) {
  const Design& design = regression.design();
  Matrix scores(design.units(), regression.size());
  for (size_t unit = 0; unit < scores.rows(); ++unit) {
    const auto sums = scores[unit];
    for (size_t row = design.rows_of(unit).begin; row < design.rows_of(unit).end; ++row) {
      const double* values = regression.rows()[row].data();
      for (size_t a = 0; a < sums.size(); ++a) sums[a] += values[a] * residuals[row];
    }
  }
  return scores;
}

// Those of the fit's own residual, or of what one unit of distance from the null adds to it, which
// is the row's pull on the coefficient.
struct Side {
  Side(Matrix of_units, Vector direction) : scores(std::move(of_units)), sparse(scores) {
    for (double& part : direction) part = -part;
    influences = times(scores, direction);
  }

  Matrix scores;
  LaneRows::Sparse sparse;
  Vector influences;  // with their signs turned
};

// One coefficient's terms for a batch of draws.
class WildBatches {
 public:
  WildBatches(const std::array<Side, 2>& sides, const Vector& direction, const WildWeights& weights,
              Progress& progress)
      : sides_(sides),
        rows_{LaneRows(sides[0].scores, sides[0].sparse),
              LaneRows(sides[1].scores, sides[1].sparse)},
        units_{0, sides[0].scores.rows()},
        direction_(direction),
        weights_(weights),
        progress_(progress) {}

  void draw(size_t batch, Range draws, Matrix& terms) {
    std::array solutions = {Matrix(direction_.size(), kLanes), Matrix(direction_.size(), kLanes)};
    each_tile(batch, true, [&](Range some) {
      for (size_t side = 0; side < 2; ++side) rows_[side].add_scores(some, tile_, solutions[side]);
    });
    // Each unit's influence after the refit, with its sign turned.
    std::array<LaneValues, 3> sums{};
    each_tile(batch, units_.size() > tile_.rows(), [&](Range some) {
      for (size_t side = 0; side < 2; ++side) {
        weigh_rows(tile_, some.of(std::span(sides_[side].influences)), scores_[side]);
        rows_[1].add_times(some, solutions[side], scores_[side]);
      }
      for (size_t kind = 0; kind < sums.size(); ++kind) {
        mix(1, sums[kind], 1, lane_dots(scores_[kind / 2], scores_[(kind + 1) / 2], some.size()),
            0);
      }
    });
    Matrix changes(2, kLanes);
    for (size_t side = 0; side < 2; ++side) {
      add_product(as_row(direction_), solutions[side].all(), changes.from(side));
    }
    for (size_t row = 0; row < terms.rows(); ++row) {
      std::copy_n(row < 2 ? changes[row].data() : sums[row - 2].data(), draws.size(),
                  &terms[row][draws.begin]);
    }
  }

 private:
  static constexpr size_t kTileUnits = 64;

  template <class Use>
  void each_tile(size_t batch, bool fills, Use use) {
    if (!fills) return use(units_);
    Streams streams = weights_.streams_of(batch);
    in_tiles(units_, kTileUnits, [&](Range some) {
      progress_.poll();
      weights_.fill(batch, some.size(), streams, tile_, scratch_);
      use(some);
    });
  }

  const std::array<Side, 2>& sides_;
  std::array<LaneRows, 2> rows_;
  Range units_;
  const Vector& direction_;
  const WildWeights& weights_;
  Progress& progress_;
  Matrix tile_{kTileUnits, kLanes};
  std::array<Matrix, 2> scores_ = {tile_, tile_};
  std::vector<uint32_t> scratch_;
};

}  // namespace

WildWeights::WildWeights(Kind kind, size_t units, size_t most, const Key& key)
    : values_(kind == Kind::rademacher ? Vector{1, -1}
                                       : Vector{1, -1, std::sqrt(0.5), -std::sqrt(0.5),
                                                std::sqrt(1.5), -std::sqrt(1.5)}),
      units_(units),
      draws_(static_cast<size_t>(std::min(patterns(), static_cast<double>(most)))),
      key_(key),
      runs_(static_cast<size_t>(std::pow(values_.size(), kind == Kind::rademacher ? 8 : 4)),
            kind == Kind::rademacher ? 8 : 4) {
  for (size_t index = 0; index < runs_.rows(); ++index) {
    size_t digits = index;
    for (double& weight : runs_[index]) {
      weight = values_[digits % values_.size()];
      digits /= values_.size();
    }
  }
}

void WildWeights::fill(size_t batch, size_t units, Streams& streams, Matrix& out,
                       std::vector<uint32_t>& scratch) const {
  if (is_exact()) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      size_t digits = batch * kLanes + lane;
      for (size_t unit = 0; unit < units; ++unit, digits /= values_.size()) {
        out[unit][lane] = values_[digits % values_.size()];
      }
    }
    return;
  }
  const size_t length = runs_.columns();
  const auto picks = draw_indices(streams, runs_.rows(), units * kLanes / length, scratch);
  if (length == runs_.stride()) return copy_rows(runs_, picks, {out.data(), length});
  for (size_t i = 0; i < picks.size(); ++i) {
    std::memcpy(out.data() + 4 * i, runs_[picks[i]].data(), 4 * sizeof(double));
  }
}

WildBootstrap::WildBootstrap(const Regression& regression, size_t coefficient, double error,
                             const WildWeights& weights, const Workers& workers)
    : estimate_(regression.estimates()[coefficient]),
      error_(error),
      is_exact_(weights.is_exact()),
      terms_(5, weights.draws()) {
  const auto slopes = regression.back()[coefficient];
  unit_ = std::sqrt(dot(slopes, slopes));
  Vector direction(slopes.begin(), slopes.end());
  for (double& part : direction) part /= unit_;
  Vector residuals(regression.rows().rows());
  for (size_t row = 0; row < residuals.size(); ++row)
    residuals[row] = regression.rows()[row].back();
  const std::array sides = {
      Side(scores_of(regression, residuals), direction),
      Side(scores_of(regression, times(regression.rows(), direction)), direction)};
  const size_t count = regression.design().units();
  correction_ = regression.variance_correction() * static_cast<double>(count) /
                static_cast<double>(count - 1);

  const auto draws_of = [&](Range batches) {
    return Range{batches.begin * kLanes, std::min(weights.draws(), batches.end * kLanes)};
  };
  const auto draw_batch = [&, batches = WildBatches(sides, direction, weights, workers.progress())](
                              size_t batch) mutable {
    const Range own = draws_of({batch, batch + 1});
    batches.draw(batch, own, terms_);
    workers.progress().advance(static_cast<double>(own.size()));
  };
  distribute(workers, batches_of(weights.draws()), count > 10'000, draw_batch,
             [&](Range batches, Transfer& transfer) {
               for (size_t row = 0; row < terms_.rows(); ++row) {
                 transfer.items(draws_of(batches).of(terms_[row]));
               }
             });
}

Replicates WildBootstrap::unrestricted() const {
  Replicates replicates{Vector(terms_.columns()), Vector(terms_.columns())};
  for (size_t draw = 0; draw < terms_.columns(); ++draw) {
    replicates.values[draw] = estimate_ + unit_ * terms_[0][draw];
    replicates.errors[draw] = unit_ * std::sqrt(correction_ * terms_[2][draw]);
  }
  return replicates;
}

Vector WildBootstrap::statistics(double null) const {
  Vector found(terms_.columns());
  studentize_at(terms_, (estimate_ - null) / unit_, correction_, found);
  return found;
}

PValues WildBootstrap::test(double null) const {
  const double t = (estimate_ - null) / error_;
  Tails tails;
  tails.add({t, -t, 1e-7 * std::abs(t) + 1e-12}, statistics(null));
  return is_exact_ ? PValues::exact(tails, tails.all) : PValues::sampled(tails);
}

}  // namespace restrap
