#pragma once

#include "base/linalg/matrix.hpp"
#include "base/simd/lanes.hpp"

// Small linear algebra with one problem in each lane. A Matrix here has kLanes columns. A packed
// one is symmetric, with entry (a, b) in row a(a + 1)/2 + b for b <= a.
namespace restrap {

/// out[i] = counts[i].
void to_weights(std::span<const LaneCounts> counts, Cells out);

/// The sum over the first `rows` rows of a times b, in each lane.
LaneValues lane_dots(const Matrix& a, const Matrix& b, size_t rows);

/// The first `size` rows of `a` times each other, packed.
void set_pairs(const Matrix& a, size_t size, Matrix& packed);

/// Adds them instead, each lane times its weight.
void add_pairs(const Matrix& a, size_t size, std::span<const double> weights, Matrix& packed);

/// out = the leading `size` rows of a packed matrix, times `column`. If there are `firsts`, row a
/// is 0 before entry firsts[a].
void packed_times(const Matrix& packed, size_t size, const Matrix& column, Matrix& out,
                  std::span<const size_t> firsts = {});

/// Sweeps a packed matrix on one pivot; sweeping on all gives minus its inverse. A lane whose pivot
/// is not above `least` has that row and column cleared instead. `column` gets them as they were.
void sweep(Matrix& packed, size_t pivot, double least, Matrix& column);

/// One entry of a sparse matrix.
struct SparseEntry {
  Row row;
  Row column;
  double value;
};

/// Adds the sparse matrix times `b` to `out`.
void add_sparse_product(std::span<const SparseEntry> entries, const Matrix& b, Matrix& out);

}  // namespace restrap
