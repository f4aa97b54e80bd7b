#pragma once

#include "base/linalg/matrix.hpp"

// Passes over some rows of a Matrix. A pointer here is to a row of another Matrix that is as wide.
// Each adds in the same order on every instruction set.
namespace restrap {

/// out[i] = the sum of x[rows[i]] times `weights`.
void row_products(const Matrix& x, RowList rows, const double* weights, std::span<double> out);

/// The sum of weights times (a - b)^2, over `stride` values.
double squared_distance(const double* a, const double* b, const double* weights, size_t stride);

/// out[i] = x[rows[i]].
void copy_rows(const Matrix& x, RowList rows, Cells out);

/// out[i] = (x[rows[i]] - centres) times `factors`.
void rescale_rows(const Strided& x, RowList rows, const double* centres, const double* factors,
                  Cells out);

/// out[i] = factors[i] times x[i].
void weigh_rows(const Matrix& x, std::span<const double> factors, Matrix& out);

/// Adds the rows, less `origin` if any, to sums[0], and the squares of that to sums[1]. With
/// `weights`, one for each of `rows`, it adds its products with them to sums[2].
void add_column_sums(const Matrix& x, RowList rows, const double* origin,
                     std::span<const double> weights, Matrix& sums);

/// The columns in which this row is not 0. They live in `buffer`, which is as long as the row.
std::span<const Row> nonzero_columns(const Matrix& x, size_t row, std::span<Row> buffer);

}  // namespace restrap
