#include "procedure/wild.hpp"

#include <cstring>

#include "engine/spread.hpp"
#include "kernel/indices.hpp"
#include "kernel/lane_algebra.hpp"
#include "kernel/reductions.hpp"

namespace restrap {
namespace {

constexpr size_t kTileUnits = 32;

// Each unit's sums of the basis times a residual: that of the fit, and that which one unit of
// distance from the null adds, which is the row's pull on the coefficient.
struct UnitScores {
  UnitScores(const Regression& regression, const Vector& direction)
      : k(direction.size()), scores(regression.design().units(), 2 * k) {
    const Vector pulls = times(regression.rows(), direction);
    for (size_t unit = 0; unit < scores.rows(); ++unit) {
      const Range rows = regression.design().rows_of(unit);
      std::array<double, 2> sums{};
      for (size_t row = rows.begin; row < rows.end; ++row) {
        const auto values = regression.rows()[row];
        for (size_t a = 0; a < k; ++a) {
          scores[unit][a] += values[a] * values[k];
          scores[unit][k + a] += values[a] * pulls[row];
        }
        sums[0] += pulls[row] * values[k];
        sums[1] += square(pulls[row]);
      }
      for (size_t side = 0; side < 2; ++side) influences[side].push_back(sums[side]);
    }
  }

  Strided pull_scores(Range units) const {
    return {scores[units.begin].data() + k, units.size(), k, scores.stride(), 1};
  }

  size_t k;
  Matrix scores;
  std::array<Vector, 2> influences;
};

void add_lanes(const LaneValues& terms, LaneValues& sums) {
  std::ranges::transform(sums, terms, sums.begin(), std::plus());
}

}  // namespace

WildWeights::WildWeights(Kind kind, size_t units, size_t most, const Key& key)
    : values_(kind == Kind::rademacher ? Vector{1, -1}
                                       : Vector{1, -1, std::sqrt(0.5), -std::sqrt(0.5),
                                                std::sqrt(1.5), -std::sqrt(1.5)}),
      units_(units),
      draws_(static_cast<size_t>(std::min(patterns(), static_cast<double>(most)))),
      key_(key),
      run_(kind == Kind::rademacher ? 8 : 4) {
  const auto runs = static_cast<size_t>(std::pow(values_.size(), run_));
  for (size_t index = 0; index < runs; ++index) {
    for (size_t place = 0, digits = index; place < run_; ++place, digits /= values_.size()) {
      runs_.push_back(values_[digits % values_.size()]);
    }
  }
}

void WildWeights::fill(size_t batch, Range units, Matrix& out,
                       std::vector<uint32_t>& scratch) const {
  if (is_exact()) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      size_t digits = batch * kLanes + lane;
      for (size_t unit = 0; unit < units_; ++unit, digits /= values_.size()) {
        out[unit][lane] = values_[digits % values_.size()];
      }
    }
    return;
  }
  Streams streams(key_, Purpose::residuals, batch, units.begin);
  double* next = out.data();
  for (const uint32_t run :
       draw_indices(streams, runs_.size() / run_, units.size() * kLanes / run_, scratch)) {
    for (size_t part = 0; part < run_; part += 4, next += 4) {
      std::memcpy(next, &runs_[run * run_ + part], 4 * sizeof(double));
    }
  }
}

WildBootstrap::WildBootstrap(const Regression& regression, size_t coefficient, double error,
                             const WildWeights& weights, const Workers& workers)
    : estimate_(regression.estimates()[coefficient]),
      error_(error),
      is_exact_(weights.is_exact()),
      draws_(weights.draws()) {
  const auto slopes = regression.back()[coefficient];
  unit_ = std::sqrt(dot(slopes, slopes));
  Vector direction(slopes.begin(), slopes.end());
  for (double& part : direction) part /= unit_;
  const UnitScores units(regression, direction);
  const size_t count = units.scores.rows();
  const size_t k = units.k;
  correction_ = regression.variance_correction() * static_cast<double>(count) /
                static_cast<double>(count - 1);

  const auto draw_batch = [&, tile = Matrix(kTileUnits, kLanes), scratch = std::vector<uint32_t>(),
                           scores =
                               std::vector(2, Matrix(kTileUnits, kLanes))](size_t batch) mutable {
    const auto each_tile = [&](auto use) {
      for (size_t first = 0; first < count; first += kTileUnits) {
        const Range some = {first, std::min(count, first + kTileUnits)};
        weights.fill(batch, some, tile, scratch);
        use(some);
      }
    };
    Matrix solutions(2 * k, kLanes);
    each_tile([&](Range some) {
      add_product(units.scores.slice(some.begin, some.size()).transposed(), tile.all(), solutions);
    });
    // Each unit's influence after the refit, with its sign turned.
    std::array<LaneValues, 3> sums{};
    each_tile([&](Range some) {
      for (size_t side = 0; side < 2; ++side) {
        scale_rows(tile, some.of(std::span(units.influences[side])), -1, scores[side]);
        add_product(units.pull_scores(some), solutions.slice(side * k, k), scores[side]);
      }
      add_lanes(lane_dots(scores[0], scores[0], some.size()), sums[0]);
      add_lanes(lane_dots(scores[0], scores[1], some.size()), sums[1]);
      add_lanes(lane_dots(scores[1], scores[1], some.size()), sums[2]);
    });
    std::array changes = {Matrix(1, kLanes), Matrix(1, kLanes)};
    for (size_t side = 0; side < 2; ++side) {
      add_product(as_row(direction), solutions.slice(side * k, k), changes[side]);
    }
    const size_t lanes = std::min(kLanes, draws_.size() - batch * kLanes);
    for (size_t lane = 0; lane < lanes; ++lane) {
      draws_[batch * kLanes + lane] = {changes[0][0][lane], changes[1][0][lane], sums[0][lane],
                                       sums[1][lane], sums[2][lane]};
    }
    workers.progress().advance(static_cast<double>(lanes));
  };
  spread(workers, (draws_.size() + kLanes - 1) / kLanes, count > 10'000, draw_batch,
         [&](Range batches, Transfer& transfer) {
           transfer.items(items_of(batches, kLanes, draws_));
         });
}

Replicates WildBootstrap::unrestricted() const {
  Replicates replicates;
  for (const Terms& draw : draws_) {
    replicates.values.push_back(estimate_ + unit_ * draw.change);
    replicates.errors.push_back(unit_ * std::sqrt(correction_ * draw.squares));
  }
  return replicates;
}

Vector WildBootstrap::statistics(double null) const {
  const double d = (estimate_ - null) / unit_;
  Vector found(draws_.size());
  std::ranges::transform(draws_, found.begin(), [&](const Terms& draw) {
    const double variance = draw.squares + d * (2 * draw.cross + d * draw.shift_squares);
    return (draw.change + d * draw.shift) / std::sqrt(correction_ * std::max(0.0, variance));
  });
  return found;
}

PValues WildBootstrap::test(double null) const {
  const double t = (estimate_ - null) / error_;
  Tails tails;
  tails.add({t, -t, 1e-7 * std::abs(t) + 1e-12}, statistics(null));
  return is_exact_ ? PValues::exact(tails, tails.all) : PValues::sampled(tails);
}

}  // namespace restrap
