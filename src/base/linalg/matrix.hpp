#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "restrap/internal/values.hpp"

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

/// Where rows are written, `stride` apart.
struct Cells {
  double* data;
  size_t stride;
};

/// Numbers row by row, starting as zeros. Each row is padded with zeros to whole vectors.
class Matrix {
 public:
  static constexpr size_t kPadding = 8;
  static size_t padded(size_t count) { return (count + kPadding - 1) / kPadding * kPadding; }

  Matrix() = default;
  Matrix(size_t rows, size_t columns);
  Matrix(const Matrix& other);
  Matrix(Matrix&&) noexcept = default;
  Matrix& operator=(const Matrix& other) { return *this = Matrix(other); }
  Matrix& operator=(Matrix&&) noexcept = default;
  ~Matrix() = default;

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t stride() const { return padded(columns_); }
  double* data() { return data_; }
  const double* data() const { return data_; }
  std::span<double> operator[](size_t row) { return {data_ + row * stride(), columns_}; }
  std::span<const double> operator[](size_t row) const {
    return {data_ + row * stride(), columns_};
  }
  /// Those of the first rows, or of all, with their padding.
  std::span<double> cells(size_t rows) { return {data_, rows * stride()}; }
  std::span<const double> cells(size_t rows) const { return {data_, rows * stride()}; }
  std::span<double> cells() { return cells(rows_); }
  void clear() { std::ranges::fill(cells(), 0); }

  /// Some rows, from a column that is a multiple of kPadding to their end.
  Strided slice(size_t first_row, size_t rows, size_t first_column = 0) const {
    return {data_ + first_row * stride() + first_column, rows, columns_ - first_column, stride(),
            1};
  }
  Strided all() const { return slice(0, rows_); }
  Cells from(size_t row = 0, size_t column = 0) {
    return {data_ + row * stride() + column, stride()};
  }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  size_t rows_ = 0;
  size_t columns_ = 0;
  std::unique_ptr<void, Free> memory_;
  double* data_ = nullptr;
};

/// Some rows of a matrix: a borrowed list, or a run that needs none.
class RowList {
 public:
  RowList(std::span<const Row> listed) : listed_(listed.data()), size_(listed.size()) {}
  RowList(const std::vector<Row>& listed) : RowList(std::span(listed)) {}
  RowList(size_t first, size_t count) : first_(first), size_(count) {}
  static RowList all_of(const Matrix& x) { return {0, x.rows()}; }

  size_t size() const { return size_; }
  size_t operator[](size_t i) const { return listed_ != nullptr ? listed_[i] : first_ + i; }
  /// Up to `most` of them, from place `first` on.
  RowList part(size_t first, size_t most) const {
    const size_t count = std::min(most, size_ - first);
    return listed_ != nullptr ? RowList(std::span(listed_ + first, count))
                              : RowList(first_ + first, count);
  }

 private:
  const Row* listed_ = nullptr;
  size_t first_ = 0;
  size_t size_;
};

}  // namespace restrap
