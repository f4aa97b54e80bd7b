#pragma once

#include <functional>

#include "engine/resample.hpp"
#include "model/linear/regression.hpp"

// What the bootstraps of a regression share.
namespace restrap {

/// A row for each coefficient, with a resample in each lane.
struct CoefficientBatch {
  Matrix changes;
  Matrix errors;

  /// Fills one lane with the fit to a draw.
  void refit(const Regression& regression, const Draw& draw, size_t lane);
};

/// Each thread has its own copy.
using CoefficientRoute = std::function<CoefficientBatch(Batch)>;

/// The first `count` replicates of each coefficient.
std::vector<Replicates> run_batches(const Regression& regression, const CoefficientRoute& route,
                                    size_t count, const Workers& workers);

/// Routes of the pairs bootstrap that refit a whole batch at once. Each is empty where it does not
/// apply, and borrows its arguments.
CoefficientRoute pairs_of_units(const Regression& regression, const Design& design, const Key& key,
                                Progress& progress);
CoefficientRoute pairs_of_blocks(const Regression& regression, const Design& design, const Key& key,
                                 Progress& progress);

/// Past this, a batch's cross-products would take more memory than they are worth.
inline constexpr size_t kMostCoefficientsInLanes = 600;
/// Of the cells that such a route may keep for all the units.
inline constexpr size_t kMostCellsKept = 100'000'000;
/// In the orthonormal basis of least squares, a smaller pivot is rounding.
inline constexpr double kLeastPivot = 1e-11;

/// Writes the packed cross-products of each unit's rows, the residual among them, from `out` on.
void write_unit_products(const Regression& regression, Cells out);

/// The lanes' solutions from such sums, with their signs turned and then a row of ones. The
/// regression's rows times these are the residuals.
Matrix residual_weights(const Matrix& solutions);

/// The rows of such sums that pair the residual with the basis.
Matrix scores_in(const Matrix& sums, size_t size);

}  // namespace restrap
