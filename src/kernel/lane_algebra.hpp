#pragma once

#include "kernel/lanes.hpp"
#include "kernel/matrix.hpp"

// Small linear algebra with one problem in each lane. A Matrix here has kLanes columns.
namespace restrap {

/// The sum over the first `rows` rows of a times b, in each lane.
LaneValues lane_dots(const Matrix& a, const Matrix& b, size_t rows);

/// out = a times b, cell by cell.
void multiply_cells(const Matrix& a, const Matrix& b, Matrix& out);

/// Adds a, with each lane times its factor, to `out`.
void add_scaled_lanes(const Matrix& a, const LaneValues& factors, Matrix& out);

/// out[j] = sign * factors[j] * a[j].
void scale_rows(const Matrix& a, std::span<const double> factors, double sign, Matrix& out);

/// out[j] = scale * (a[j] - centres[j])^2.
void squared_distances(const Matrix& a, std::span<const double> centres, double scale, Matrix& out);

/// The parts of least-squares refits, one in each lane, that their sandwich variances need.
struct LaneFits {
  Matrix changes;    ///< in each of the k coefficients of the basis
  Matrix slopes;     ///< row jk + a: how coefficient j follows from score a
  Matrix variances;  ///< of each coefficient
};

/// Adds each unit's squared influence, times its count, to the variances. `rows` has the k columns
/// of the basis and then the residual. Unit u has the rows from starts[u] to starts[u + 1].
void add_sandwich_terms(const Matrix& rows, std::span<const size_t> starts,
                        std::span<const LaneCounts> counts, LaneFits& fits);

}  // namespace restrap
