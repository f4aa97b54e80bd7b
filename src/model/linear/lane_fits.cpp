#include "model/linear/lane_fits.hpp"

#include <cmath>

#include "base/linalg/row_passes.hpp"
#include "base/simd/arithmetic.hpp"
#include "base/simd/reductions.hpp"
#include "design/schemes/covariance.hpp"

namespace restrap {

LaneRows::Sparse::Sparse(const Matrix& rows) {
  std::vector<Row> buffer(rows.columns());
  for (Row row = 0; row < rows.rows(); ++row) {
    starts.push_back(entries.size());
    for (const Row column : nonzero_columns(rows, row, buffer)) {
      entries.push_back({row, column, rows[row][column]});
    }
    if (2 * entries.size() > (row + 1) * rows.columns()) {
      entries = {};
      starts = {};
      return;
    }
  }
  starts.push_back(entries.size());
}

std::span<const SparseEntry> LaneRows::entries_of(Range rows) const {
  return Range{sparse_.starts[rows.begin], sparse_.starts[rows.end]}.of(std::span(sparse_.entries));
}

void LaneRows::times(Range rows, const Matrix& solution, Matrix& tile) {
  if (!is_sparse()) {
    return set_product(rows_.slice(rows.begin, rows.size()), solution.all(), tile.from());
  }
  std::ranges::fill(tile.cells(rows.size()), 0);
  add_times(rows, solution, tile);
}

void LaneRows::add_times(Range rows, const Matrix& solution, Matrix& tile) {
  if (!is_sparse()) {
    return add_product(rows_.slice(rows.begin, rows.size()), solution.all(), tile.from());
  }
  entries_.clear();
  for (const auto& [row, column, value] : entries_of(rows)) {
    entries_.push_back({static_cast<Row>(row - rows.begin), column, value});
  }
  add_sparse_product(entries_, solution, tile);
}

void LaneRows::add_scores(Range rows, const Matrix& tile, Matrix& scores) {
  if (!is_sparse()) {
    Strided columns = rows_.slice(rows.begin, rows.size()).transposed();
    columns.rows = scores.rows();
    return add_product(columns, tile.all(), scores.from());
  }
  entries_.clear();
  for (const auto& [row, column, value] : entries_of(rows)) {
    if (column >= scores.rows()) continue;
    entries_.push_back({column, static_cast<Row>(row - rows.begin), value});
  }
  add_sparse_product(entries_, tile, scores);
}

void LaneRows::add_squares(Range rows, const Matrix& tile, size_t size, Matrix& packed) {
  if (!is_sparse()) {
    if (pairs_.rows() == 0) {
      columns_ = Matrix(rows_.columns(), kLanes);
      pairs_ = Matrix(pair_index(rows_.columns(), 0), kLanes);
    }
    rows_to_columns(rows_.all(), {rows.begin, rows.size()}, columns_.from());
    set_pairs(columns_, size, pairs_);
    return add_product({pairs_.data(), pair_index(size, 0), rows.size(), kLanes, 1}, tile.all(),
                       packed.from());
  }
  entries_.clear();
  for (Row place = 0; place < rows.size(); ++place) {
    const auto own = entries_of({rows.begin + place, rows.begin + place + 1});
    for (size_t a = 0; a < own.size() && own[a].column < size; ++a) {
      for (const SparseEntry& other : own.first(a + 1)) {
        entries_.push_back({static_cast<Row>(pair_index(own[a].column, other.column)), place,
                            own[a].value * other.value});
      }
    }
  }
  add_sparse_product(entries_, tile, packed);
}

LaneInverse::LaneInverse(Matrix packed, const Matrix& back, double least)
    : packed_(std::move(packed)), unknown_(back.rows(), kLanes) {
  Matrix column(back.rows(), kLanes);
  for (size_t pivot = 0; pivot < back.rows(); ++pivot) {
    sweep(packed_, pivot, least, column);
    if (std::ranges::all_of(column[pivot], [&](double own) { return own > least; })) continue;
    note_open_direction(pivot, back, least, column);
  }
  for (double& cell : packed_.cells()) cell = -cell;
}

// The column says how the earlier ones make up this one, so their difference changes no fit.
void LaneInverse::note_open_direction(size_t pivot, const Matrix& back, double least,
                                      Matrix& column) {
  const Vector pivots(column[pivot].begin(), column[pivot].end());
  std::ranges::fill(column[pivot], -1);
  Strided leading = back.all();
  leading.columns = pivot + 1;
  const Matrix leaning = product(leading, column);
  const LaneValues lengths = lane_dots(column, column, pivot + 1);
  for (size_t j = 0; j < back.rows(); ++j) {
    const double rounding = 1e-7 * largest_distance(back[j], 0);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (pivots[lane] > least) continue;
      is_singular_[lane] = true;
      if (std::abs(leaning[j][lane]) > rounding * std::sqrt(lengths[lane]))
        unknown_[j][lane] = kNaN;
    }
  }
}

Matrix LaneInverse::times(const Matrix& scores) const {
  Matrix out(unknown_.rows(), kLanes);
  packed_times(packed_, out.rows(), scores, out);
  return out;
}

Matrix LaneInverse::times(std::span<const double> scores) const {
  std::vector<SparseEntry> entries;
  for (Row b = 0; b < scores.size(); ++b) {
    for (Row a = 0; scores[b] != 0 && a < scores.size(); ++a) {
      entries.push_back(
          {a, static_cast<Row>(pair_index(std::max(a, b), std::min(a, b))), scores[b]});
    }
  }
  Matrix out(scores.size(), kLanes);
  add_sparse_product(entries, packed_, out);
  return out;
}

void LaneInverse::mark_unknown(Matrix& of_coefficients) const {
  add_times(of_coefficients, 1, unknown_);
}

// A variance that is only what rounding leaves of the terms that cancel in it is 0.
Matrix sandwich_errors(const Matrix& back, const LaneInverse& inverse, const Matrix& covariances,
                       double correction) {
  const size_t k = back.rows();
  LaneValues largest{};
  for (size_t a = 0; a < k; ++a) {
    std::ranges::transform(largest, covariances[pair_index(a, a)], largest.begin(),
                           [](double x, double y) { return std::max(x, y); });
  }
  std::vector<size_t> firsts(k);  // a category's levels have no covariance with each other
  for (size_t a = 0; a < k; ++a) {
    const auto is_zero = [](double cell) { return cell == 0; };
    while (firsts[a] < a && std::ranges::all_of(covariances[pair_index(a, firsts[a])], is_zero))
      ++firsts[a];
  }
  Matrix errors(k, kLanes);
  Matrix scratch(k, kLanes);
  for (size_t j = 0; j < k; ++j) {
    const Matrix slopes = inverse.times(back[j]);
    packed_times(covariances, k, slopes, scratch, firsts);
    const LaneValues variances = lane_dots(slopes, scratch, k);
    const LaneValues lengths = lane_dots(slopes, slopes, k);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const bool is_rounding = variances[lane] <= kRoundingShare * lengths[lane] * largest[lane];
      errors[j][lane] = std::sqrt(is_rounding ? 0 : variances[lane] * correction);
    }
  }
  inverse.mark_unknown(errors);
  return errors;
}

}  // namespace restrap
