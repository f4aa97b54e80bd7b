#pragma once

#include <cstdint>

#include "kernel/matrix.hpp"
#include "support/values.hpp"

// Each adds in the same order on every instruction set.
namespace restrap {

enum class Shape : uint8_t { full, lower };

/// Adds a times b to the first rows of `out`. `b` is rows of a Matrix as wide as `out`. With
/// `Shape::lower`, entries above the diagonal may be left out.
void add_product(const Strided& a, const Strided& b, Matrix& out, Shape shape = Shape::full);

/// out[i] = the sum of x[rows[i]] times `weights`. With no `rows`, i runs over all of x.
void row_products(const Matrix& x, std::span<const Row> rows, std::span<const double> weights,
                  std::span<double> out);

/// Makes line i, less origins[i], column i of the rows that start at `out`, `stride` apart. Each
/// line has `length` values.
void lines_to_columns(std::span<const double* const> lines, const double* origins, size_t length,
                      double* out, size_t stride);

}  // namespace restrap
