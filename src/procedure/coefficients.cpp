#include "procedure/coefficients.hpp"

#include <cmath>

#include "engine/spread.hpp"
#include "kernel/indices.hpp"
#include "kernel/lane_algebra.hpp"
#include "kernel/reductions.hpp"
#include "scheme/covariance.hpp"
#include "scheme/lane_bootstrap.hpp"
#include "scheme/scheme.hpp"
#include "statistic/sum_leaf.hpp"

namespace restrap {
namespace {

// Keeps one replicate's changes in the coefficients, and their standard errors.
using Keep = std::function<void(size_t lane, const Vector& changes, const Vector& errors)>;

std::vector<Replicates> run_batches(const Regression& regression, size_t count,
                                    const Workers& workers,
                                    const std::function<void(Batch, const Keep&)>& draw) {
  std::vector all(regression.size(), Replicates{Vector(count), Vector(count)});
  workers.progress().expect(static_cast<double>(count));
  const auto fill = [&, draw](size_t index) {
    const Batch batch{index, std::min(kLanes, count - index * kLanes)};
    draw(batch, [&](size_t lane, const Vector& changes, const Vector& errors) {
      for (size_t j = 0; j < all.size(); ++j) {
        all[j].values[index * kLanes + lane] = regression.estimates()[j] + changes[j];
        all[j].errors[index * kLanes + lane] = errors[j];
      }
    });
    workers.progress().advance(static_cast<double>(batch.lanes));
  };
  spread(workers, (count + kLanes - 1) / kLanes, regression.rows().rows() > 10'000, fill,
         [&](Range batches, Transfer& transfer) {
           for (Replicates& each : all) {
             transfer.items(items_of(batches, kLanes, each.values));
             transfer.items(items_of(batches, kLanes, each.errors));
           }
         });
  return all;
}

// Least squares for a whole batch at once: counts times each unit's cross-products, and then the
// same counts again for the standard errors.
class PairsInLanes {
 public:
  PairsInLanes(const Regression& regression, const Key& key)
      : regression_(regression),
        columns_(regression.rows().transposed()),
        bootstrap_(regression.design().units(), key) {
    const Design& design = regression.design();
    for (size_t a = 0; a < columns_.rows(); ++a) {
      for (size_t b = 0; b <= a; ++b) {
        Feature product = {columns_[a].data(), columns_[b].data()};
        if (design.clustered()) {
          product = {totals_.emplace_back(SumLeaf(product).unit_totals(design)).data()};
        }
        features_.push_back(std::move(product));
      }
    }
    features_.pop_back();
    for (size_t unit = 0; unit < design.units(); ++unit)
      starts_.push_back(design.rows_of(unit).begin);
    starts_.push_back(design.rows);
  }

  void draw(Batch batch, const Keep& keep, LaneBootstrap::Scratch& scratch,
            Progress& progress) const {
    const size_t k = regression_.size();
    std::vector<LaneValues> sums(features_.size() + 1);
    bootstrap_.draw(batch.index, scratch, [&](size_t first, std::span<const LaneCounts> counts) {
      progress.poll();
      add_weighted_sums(counts, first, features_, sums);
    });
    LaneFits fits{Matrix(k, kLanes), Matrix(k * k, kLanes), Matrix(k, kLanes)};
    std::vector<Vector> changes;
    for (size_t lane = 0; lane < batch.lanes; ++lane) changes.push_back(solve(sums, lane, fits));
    bootstrap_.draw(batch.index, scratch, [&](size_t first, std::span<const LaneCounts> counts) {
      progress.poll();
      add_sandwich_terms(regression_.rows(), std::span(starts_).subspan(first), counts, fits);
    });
    const auto units = static_cast<double>(starts_.size() - 1);
    const double correction = units / (units - 1) * regression_.variance_correction();
    Vector errors(k);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      for (size_t j = 0; j < k; ++j) errors[j] = std::sqrt(fits.variances[j][lane] * correction);
      keep(lane, changes[lane], errors);
    }
  }

 private:
  Vector solve(std::span<const LaneValues> sums, size_t lane, LaneFits& fits) const {
    const size_t k = regression_.size();
    Matrix own(k + 1, k + 1);
    for (size_t a = 0; a <= k; ++a) {
      for (size_t b = 0; b <= a; ++b) own[a][b] = own[b][a] = sums[pair_index(a, b)][lane];
    }
    Regression::Refit refit = regression_.refit(own);
    for (size_t j = 0; j < k; ++j) {
      fits.changes[j][lane] = refit.solution[j];
      for (size_t a = 0; a < k; ++a) fits.slopes[j * k + a][lane] = refit.slopes[j][a];
    }
    return std::move(refit.changes);
  }

  const Regression& regression_;
  Matrix columns_;
  LaneBootstrap bootstrap_;
  std::vector<Vector> totals_;
  std::vector<Feature> features_;
  std::vector<size_t> starts_;
};

Vector residual_pool(const Regression& regression) {
  const Design& design = regression.design();
  const double n = regression.observations();
  const double inflation = std::sqrt(n / (n - static_cast<double>(regression.size())));
  Vector pool(design.rows);
  for (size_t row = 0; row < pool.size(); ++row)
    pool[row] = regression.rows()[row].back() * inflation;
  for (const Range stratum : design.strata) {
    const Range rows = {design.rows_of(stratum.begin).begin, design.rows_of(stratum.end - 1).end};
    const auto part = rows.of(std::span(pool));
    const double mean = total(part) / static_cast<double>(part.size());
    for (double& residual : part) residual -= mean;
  }
  return pool;
}

// Each coefficient's change without one copy of the unit.
Vector changes_without(const Regression& regression, const Design& design, size_t unit) {
  if (regression.is_logistic()) {
    Draw rest(design);
    rest.unit_weights()[unit] -= 1;
    rest.settle();
    return regression.refit(rest).changes;
  }
  const size_t k = regression.size();
  const Range range = design.rows_of(unit);
  const auto first = regression.rows()[range.begin];
  const double left = 1 - dot(first.first(k), first.first(k));
  if (range.size() == 1 && left > 1e-6) {
    Vector changes = times(regression.back(), first.first(k));
    for (double& change : changes) change *= -first[k] / left;
    return changes;
  }
  std::vector<Row> rows = first_rows(range.size());
  for (Row& row : rows) row += range.begin;
  Matrix sums = cross_products(regression.rows(), rows);
  for (double& cell : sums.cells()) cell = -cell;
  for (size_t j = 0; j < k; ++j) sums[j][j] += 1;
  return regression.refit(sums).changes;
}

}  // namespace

std::vector<Replicates> pairs_bootstrap(const Regression& regression, const Design& design,
                                        const Key& key, size_t count, const Workers& workers) {
  Progress& progress = workers.progress();
  if (!regression.is_logistic() && design.draws_units() && design.strata.size() == 1 &&
      design.counts.empty()) {
    const PairsInLanes lanes(regression, key);
    return run_batches(
        regression, count, workers,
        [&, scratch = LaneBootstrap::Scratch()](Batch batch, const Keep& keep) mutable {
          lanes.draw(batch, keep, scratch, progress);
        });
  }
  return run_batches(regression, count, workers, [&](Batch batch, const Keep& keep) {
    Randomness random(key, batch.index);
    Draw draw(design);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      progress.poll();
      redraw(random, draw);
      const Regression::Refit refit = regression.refit(draw);
      keep(lane, refit.changes, regression.errors(draw, refit));
    }
  });
}

std::vector<Replicates> residual_bootstrap(const Regression& regression, const Key& key,
                                           size_t count, const Workers& workers) {
  const Design& design = regression.design();
  const Vector pool = residual_pool(regression);
  const Vector model_errors = regression.model_errors();
  const Draw observed(design);
  const size_t each = design.rows_of(0).size();
  return run_batches(regression, count, workers, [&](Batch batch, const Keep& keep) {
    Streams streams(key, Purpose::residuals, batch.index);
    std::vector<uint32_t> buffer;
    Vector drawn(pool.size());
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      workers.progress().poll();
      double* next = drawn.data();
      for (const Range stratum : design.strata) {
        for (const uint32_t unit : draw_indices(streams, stratum.size(), stratum.size(), buffer)) {
          const double* donor = &pool[(stratum.begin + unit) * each];
          *next++ = donor[0];
          for (size_t i = 1; i < each; ++i) *next++ = donor[i];
        }
      }
      Vector solution = times(drawn, regression.rows());
      solution.pop_back();
      Vector errors = model_errors;
      if (design.clustered()) {
        std::ranges::transform(drawn, times(regression.rows(), solution), drawn.begin(),
                               std::minus());
        errors = regression.errors(observed, regression.back(), drawn);
      } else {
        const double norm = std::sqrt(excess(dot(drawn, drawn), dot(solution, solution)));
        for (double& error : errors) error *= norm;
      }
      keep(lane, times(regression.back(), solution), errors);
    }
  });
}

std::vector<LeaveOneOut> leave_each_unit_out(const Regression& regression, const Design& stated,
                                             const Workers& workers) {
  const Design design = stated.blocks ? stated.blocks_as_clusters() : stated;
  Matrix changes(regression.size(), design.units());
  workers.for_each(design.units(), false, [&](size_t unit) {
    workers.progress().poll();
    const Vector found = changes_without(regression, design, unit);
    for (size_t j = 0; j < found.size(); ++j) changes[j][unit] = found[j];
  });
  std::vector<LeaveOneOut> all;
  for (size_t j = 0; j < regression.size(); ++j) {
    LeaveOneOut& left_out = all.emplace_back();
    left_out.rounding = 0;
    for (const Range stratum : design.strata) {
      const auto own = stratum.of(changes[j]);
      LeftOut& added = left_out.strata.emplace_back();
      added.changes.assign(own.begin(), own.end());
      if (design.clustered() || design.counts.empty()) continue;
      added.copies.assign(design.counts.data() + stratum.begin, design.counts.data() + stratum.end);
    }
  }
  return all;
}

}  // namespace restrap
