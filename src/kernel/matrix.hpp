#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace restrap {

/// Entry (i, j) is data[i * row_step + j * column_step].
struct Strided {
  const double* data;
  size_t rows;
  size_t columns;
  size_t row_step;
  size_t column_step;

  Strided transposed() const { return {data, columns, rows, column_step, row_step}; }
};

/// One row of numbers.
inline Strided as_row(std::span<const double> values) {
  return {values.data(), 1, values.size(), 0, 1};
}

/// Numbers row by row, starting as zeros. Each row is padded with zeros to whole vectors.
class Matrix {
 public:
  static constexpr size_t kPadding = 8;
  static size_t padded(size_t count) { return (count + kPadding - 1) / kPadding * kPadding; }

  Matrix() = default;
  Matrix(size_t rows, size_t columns)
      : rows_(rows), columns_(columns), lines_(rows * padded(columns) / kPadding) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t stride() const { return padded(columns_); }
  double* data() { return reinterpret_cast<double*>(lines_.data()); }
  const double* data() const { return reinterpret_cast<const double*>(lines_.data()); }
  std::span<double> operator[](size_t row) { return {data() + row * stride(), columns_}; }
  std::span<const double> operator[](size_t row) const {
    return {data() + row * stride(), columns_};
  }
  std::span<double> cells() { return {data(), rows_ * stride()}; }
  void clear() { std::ranges::fill(cells(), 0); }

  Strided slice(size_t first_row, size_t rows) const {
    return {data() + first_row * stride(), rows, columns_, stride(), 1};
  }
  Strided all() const { return slice(0, rows_); }

  Matrix transposed() const {
    Matrix flipped(columns_, rows_);
    for (size_t first = 0; first < rows_; first += kPadding) {
      for (size_t column = 0; column < columns_; ++column) {
        for (size_t row = first; row < std::min(rows_, first + kPadding); ++row) {
          flipped[column][row] = (*this)[row][column];
        }
      }
    }
    return flipped;
  }

 private:
  struct alignas(64) Line : std::array<double, kPadding> {};

  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<Line> lines_;
};

}  // namespace restrap
