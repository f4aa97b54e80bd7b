#pragma once

#include <cstdint>

#include "base/linalg/matrix.hpp"

// Each adds in the same order on every instruction set.
namespace restrap {

enum class Shape : uint8_t { full, lower };

/// Adds a times b to `out`. `b` and `out` lie in a Matrix, from the start of a vector. With
/// `Shape::lower`, entries above the diagonal may be left out.
void add_product(const Strided& a, const Strided& b, Cells out, Shape shape = Shape::full);

/// The same in place of what was there. `a` has at least one column.
void set_product(const Strided& a, const Strided& b, Cells out);

/// Makes line i, less origins[i], column i of `out`. Each line has `length` values.
void lines_to_columns(std::span<const double* const> lines, const double* origins, size_t length,
                      Cells out);

/// Makes each of these rows of x a column of `out`.
void rows_to_columns(const Strided& x, RowList rows, Cells out);

}  // namespace restrap
