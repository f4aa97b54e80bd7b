#include "base/linalg/row_passes.hpp"
#include "method/regression/coefficients.hpp"
#include "model/linear/least_squares.hpp"
#include "model/logistic/logistic_folds.hpp"
#include "model/predictor.hpp"

namespace restrap {
namespace {

// For each coefficient, its change without one copy of each unit.
using Changes = std::vector<Vector>;

void keep(const Vector& found, size_t unit, Changes& changes) {
  for (size_t j = 0; j < found.size(); ++j) changes[j][unit] = found[j];
}

Vector by_refit(const Regression& regression, const Design& design, size_t unit) {
  if (regression.is_logistic()) {
    Draw rest(design);
    rest.unit_weights()[unit] -= 1;
    rest.settle();
    return regression.refit(rest).changes;
  }
  const Range rows = design.rows_of(unit);
  Matrix sums = cross_products(regression.rows(), {rows.begin, rows.size()});
  for (double& cell : sums.cells()) cell = -cell;
  for (size_t j = 0; j < regression.size(); ++j) sums[j][j] += 1;
  const auto factor = Cholesky::of(sums, Vector(regression.size(), 1), kWellConditioned);
  return factor ? regression.changes_to(factor->solve(sums[regression.size()]))
                : regression.refit(sums).changes;
}

// A row moves the fit by its residual over one minus its leverage. Those for which that is lost in
// rounding are added to `left`.
Changes by_leverages(const Regression& regression, std::vector<Row>& left) {
  const Matrix& rows = regression.rows();
  const Matrix origin(1, rows.columns());
  Matrix of_basis = origin;
  std::ranges::fill(of_basis[0].first(regression.size()), 1);
  Vector factors(rows.rows());
  for (Row row = 0; row < rows.rows(); ++row) {
    const double rest =
        1 - squared_distance(rows[row].data(), origin.data(), of_basis.data(), rows.stride());
    factors[row] = -rows[row].back() / rest;
    if (!(rest > 1e-6)) left.push_back(row);
  }
  return scaled_products(regression.back(), rows, factors);
}

// Returns the units that need a refit.
std::vector<Row> descend(const Regression& regression, const Design& design, const Workers& workers,
                         Changes& changes) {
  constexpr size_t kAtOnce = LogisticFolds::kAtOnce;
  const LogisticFolds folds(regression.rows(), regression.whole().solution);
  std::vector<uint8_t> done(design.units());
  workers.for_each((done.size() + kAtOnce - 1) / kAtOnce, false, [&](size_t job) {
    std::vector<LogisticFolds::Fold> asked;
    for (size_t unit = job * kAtOnce; unit < done.size() && asked.size() < kAtOnce; ++unit) {
      asked.push_back({{design.rows_of(unit).begin, design.rows_of(unit).size()}, {}});
    }
    size_t unit = job * kAtOnce;
    for (Vector& fit : folds.fit(asked, done.size(), workers.progress())) {
      done[unit] = fit.empty() ? 0 : 1;
      if (!fit.empty()) keep(regression.changes_to(std::move(fit)), unit, changes);
      ++unit;
    }
  });
  return folds_left(done);
}

Changes changes_without_each(const Regression& regression, const Design& design,
                             const Workers& workers) {
  Changes changes;
  std::vector<Row> left;
  if (!regression.is_logistic() && !design.clustered()) {
    changes = by_leverages(regression, left);
  } else {
    changes.assign(regression.size(), Vector(design.units()));
    left = regression.is_logistic() && design.counts.empty()
               ? descend(regression, design, workers, changes)
               : first_rows(design.units());
  }
  workers.for_each(left.size(), false, [&](size_t index) {
    workers.progress().poll();
    keep(by_refit(regression, design, left[index]), left[index], changes);
  });
  return changes;
}

}  // namespace

std::vector<LeaveOneOut> leave_each_unit_out(const Regression& regression, const Design& stated,
                                             const Workers& workers) {
  const Design design = stated.scheme.blocks ? stated.blocks_as_clusters() : stated;
  std::vector<LeaveOneOut> all;
  for (Vector& changes : changes_without_each(regression, design, workers)) {
    LeaveOneOut& left_out = all.emplace_back();
    left_out.rounding = 0;
    for (const Range stratum : design.strata) {
      LeftOut& added = left_out.strata.emplace_back();
      if (design.strata.size() == 1) {
        added.changes.swap(changes);
      } else {
        added.changes.assign(changes.data() + stratum.begin, changes.data() + stratum.end);
      }
      if (design.clustered() || design.counts.empty()) continue;
      added.copies.assign(design.counts.data() + stratum.begin, design.counts.data() + stratum.end);
    }
  }
  return all;
}

}  // namespace restrap
