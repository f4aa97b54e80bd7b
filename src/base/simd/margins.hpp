#pragma once

#include <span>

#include "base/linalg/matrix.hpp"

// A margin is the log odds that a model gives to a row's true class.
namespace restrap {

/// 1/(1 + exp(margin)): the chance given to the wrong class.
void to_miss_chances(std::span<double> margins);

/// Those chances times the weights, if there are any: times the rows, they add up to the log loss's
/// downhill slope. `curvatures` gets the rows' weights in its second derivatives.
void to_pulls(std::span<double> margins, std::span<const double> weights,
              std::span<double> curvatures);

/// The same for a tile with a row in each of its 64 columns, at these coefficients. It adds the
/// slope and then the packed second derivatives to the rows of `sums`, in 8 parts each.
void add_tile_derivatives(const Matrix& tile, std::span<const double> coefficients,
                          const double* weights, Matrix& sums);

/// log(1 + exp(-margin)).
void to_log_losses(std::span<double> margins);

}  // namespace restrap
