#include "base/linalg/algebra.hpp"

#include <cmath>
#include <numeric>

#include "base/linalg/row_passes.hpp"
#include "base/simd/arithmetic.hpp"

namespace restrap {
namespace {

constexpr size_t kTileRows = 64;

// Adds the lower triangle of `weighted` by `tile`, one row after another, where most cells are 0.
void add_sparse_rows(const Matrix& weighted, const Matrix& tile, size_t rows, std::span<Row> buffer,
                     Matrix& sums) {
  for (size_t i = 0; i < rows; ++i) {
    const auto columns = nonzero_columns(tile, i, buffer);
    for (size_t a = 0; a < columns.size(); ++a) {
      const double factor = weighted[i][columns[a]];
      for (const Row b : columns.first(a + 1)) sums[columns[a]][b] += factor * tile[i][b];
    }
  }
}

// Takes the rows above a panel out of it, which is nearly all of a large factorisation.
void take_out_earlier_rows(Matrix& upper, Range panel) {
  Matrix negated(panel.begin, panel.size());
  for (size_t row = 0; row < panel.begin; ++row) {
    std::ranges::transform(panel.of(upper[row]), negated[row].begin(), std::negate());
  }
  add_product(negated.all().transposed(), upper.slice(0, panel.begin, panel.begin),
              upper.from(panel.begin, panel.begin));
}

}  // namespace

std::vector<Row> first_rows(size_t count) {
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Matrix padded_row(std::span<const double> values) {
  Matrix row(1, values.size());
  std::ranges::copy(values, row.data());
  return row;
}

Matrix transposed(const Matrix& x) {
  Matrix flipped(x.columns(), x.rows());
  rows_to_columns(x.all(), RowList::all_of(x), flipped.from());
  return flipped;
}

Vector diagonal_of(const Matrix& square) {
  Vector diagonal(square.rows());
  for (size_t i = 0; i < diagonal.size(); ++i) diagonal[i] = square[i][i];
  return diagonal;
}

void add_times(Matrix& x, double factor, const Matrix& other) {
  mix(1, x.cells(), factor, other.cells(x.rows()), 0);
}

Matrix product(const Strided& a, const Matrix& b) {
  Matrix out(a.rows, b.columns());
  add_product(a, b.all(), out.from());
  return out;
}

void multiply_by(Matrix& x, const Matrix& square) {
  Matrix tile(std::min(kTileRows, x.rows()), x.columns());
  in_tiles({0, x.rows()}, kTileRows, [&](Range rows) {
    copy_rows(x, {rows.begin, rows.size()}, tile.from());
    set_product(tile.slice(0, rows.size()), square.all(), x.from(rows.begin));
  });
}

Vector times(const Matrix& x, std::span<const double> column) {
  Matrix weights(1, x.columns());
  std::ranges::copy(column, weights.data());
  Vector out(x.rows());
  row_products(x, RowList::all_of(x), weights.data(), out);
  return out;
}

Vector times(std::span<const double> row, const Matrix& x) {
  const Matrix out = product(as_row(row), x);
  return {out[0].begin(), out[0].end()};
}

std::vector<Vector> scaled_products(const Matrix& slopes, const Matrix& x,
                                    std::span<const double> factors) {
  std::vector<Vector> all(slopes.rows());
  for (Vector& each : all) each.resize(x.rows());
  Matrix columns(x.columns(), kTileRows);
  Matrix tile(slopes.rows(), kTileRows);
  in_tiles({0, x.rows()}, kTileRows, [&](Range rows) {
    rows_to_columns(x.all(), {rows.begin, rows.size()}, columns.from());
    set_product(slopes.all(), columns.all(), tile.from());
    for (size_t j = 0; j < all.size(); ++j) {
      apply(Op::multiply, tile[j].data(), &factors[rows.begin], &all[j][rows.begin], rows.size());
    }
  });
  return all;
}

void mirror(Matrix& square) {
  for (size_t a = 0; a < square.columns(); ++a) {
    for (size_t b = 0; b < a; ++b) square[b][a] = square[a][b];
  }
}

Matrix cross_products(const Matrix& x, RowList rows, ExtraColumn last,
                      std::span<const double> weights) {
  constexpr size_t kNarrowestSparse = 24;
  const size_t size = x.columns() + (last.values.empty() ? 0 : 1);
  Matrix sums(size, size);
  Matrix tile(std::min(kTileRows, rows.size()), size);
  Matrix scaled(weights.empty() ? 0 : tile.rows(), size);
  const Matrix& weighted = weights.empty() ? tile : scaled;
  std::vector<Row> buffer(size < kNarrowestSparse ? 0 : size);
  std::array<double, kTileRows> factors;
  for (size_t first = 0; first < rows.size(); first += kTileRows) {
    const RowList some = rows.part(first, kTileRows);
    copy_rows(x, some, tile.from());
    for (size_t i = 0; !last.values.empty() && i < some.size(); ++i) {
      tile[i].back() = last.values[some[i]] - last.origin;
    }
    for (size_t i = 0; !weights.empty() && i < some.size(); ++i) factors[i] = weights[some[i]];
    if (!weights.empty()) weigh_rows(tile, {factors.data(), some.size()}, scaled);
    // The first row stands for the tile. Either way gives the sums.
    if (!buffer.empty() && 8 * nonzero_columns(tile, 0, buffer).size() < size) {
      add_sparse_rows(weighted, tile, some.size(), buffer, sums);
    } else {
      add_product(weighted.slice(0, some.size()).transposed(), tile.all(), sums.from(),
                  Shape::lower);
    }
  }
  mirror(sums);
  return sums;
}

std::optional<Cholesky> Cholesky::of(const Matrix& symmetric, std::span<const double> least,
                                     double share) {
  const size_t size = least.size();
  Cholesky made;
  Matrix& upper = made.upper_ = Matrix(size, size);
  for (size_t first = 0; first < size; first += Matrix::kPadding) {
    const Range panel = {first, std::min(size, first + Matrix::kPadding)};
    for (size_t i = first; i < panel.end; ++i) {
      std::copy_n(&symmetric[i][first], size - first, &upper[i][first]);
    }
    if (first > 0) take_out_earlier_rows(upper, panel);
    for (size_t i = first; i < panel.end; ++i) {
      const auto row = upper[i];
      if (!(row[i] > std::max(0.0, share * least[i]))) return std::nullopt;
      const double scale = 1 / std::sqrt(row[i]);
      for (size_t j = first; j < size; ++j) row[j] = j < i ? 0 : row[j] * scale;
      for (size_t below = i + 1; below < panel.end; ++below) {
        const double factor = row[below];
        const auto later = upper[below];
        for (size_t j = below; j < size; ++j) later[j] -= factor * row[j];
      }
    }
  }
  return made;
}

Vector Cholesky::solve(std::span<const double> right) const {
  const size_t size = upper_.rows();
  Vector solution(right.begin(), right.begin() + static_cast<ptrdiff_t>(size));
  for (size_t i = 0; i < size; ++i) {
    const auto row = upper_[i];
    const double own = solution[i] /= row[i];
    for (size_t j = i + 1; j < size; ++j) solution[j] -= own * row[j];
  }
  for (size_t i = size; i-- > 0;) {
    const double own = solution[i] /= upper_[i][i];
    for (size_t j = 0; j < i; ++j) solution[j] -= own * upper_[j][i];
  }
  return solution;
}

Matrix Cholesky::inverse() const {
  const Matrix root = triangular_inverse(upper_, upper_.rows());
  return product(root.all(), transposed(root));
}

// From the last row up, each is a sum of those below it.
Matrix triangular_inverse(const Matrix& upper, size_t size) {
  Matrix inverse(size, size);
  for (size_t i = size; i-- > 0;) {
    const size_t first = i / Matrix::kPadding * Matrix::kPadding;
    add_product(as_row(upper[i].subspan(i + 1, size - i - 1)),
                inverse.slice(i + 1, size - i - 1, first), inverse.from(i, first));
    inverse[i][i] = -1;
    for (double& cell : inverse[i].subspan(i)) cell /= -upper[i][i];
  }
  return inverse;
}

}  // namespace restrap
