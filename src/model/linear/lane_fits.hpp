#pragma once

#include "base/linalg/algebra.hpp"
#include "base/linalg/lane_algebra.hpp"

// The parts of a regression's refit, with one resample in each lane. Symmetric matrices are packed.
namespace restrap {

/// The rows of a regression against tiles of up to kLanes rows, with a resample in each lane.
class LaneRows {
 public:
  /// The cells that are not 0, row by row. Empty unless they are few.
  struct Sparse {
    explicit Sparse(const Matrix& rows);

    std::vector<SparseEntry> entries;
    std::vector<size_t> starts;
  };

  /// Borrows both.
  LaneRows(const Matrix& rows, const Sparse& sparse) : rows_(rows), sparse_(sparse) {}

  /// tile = these rows times `solution`.
  void times(Range rows, const Matrix& solution, Matrix& tile);
  /// The same, added to the tile.
  void add_times(Range rows, const Matrix& solution, Matrix& tile);
  /// Adds the rows, times the tile, to `scores`, which says how many columns to use.
  void add_scores(Range rows, const Matrix& tile, Matrix& scores);
  /// The same for the products of the first `size` columns with each other.
  void add_squares(Range rows, const Matrix& tile, size_t size, Matrix& packed);

 private:
  bool is_sparse() const { return !sparse_.starts.empty(); }
  std::span<const SparseEntry> entries_of(Range rows) const;

  const Matrix& rows_;
  const Sparse& sparse_;
  std::vector<SparseEntry> entries_;
  Matrix columns_;
  Matrix pairs_;
};

/// A generalised inverse of each lane's second derivatives in the basis.
class LaneInverse {
 public:
  /// `back` turns the basis into coefficients. A pivot that is not above `least` is taken for 0.
  LaneInverse(Matrix packed, const Matrix& back, double least);

  Matrix times(const Matrix& scores) const;
  /// The same for scores that all lanes share, most of which may be 0.
  Matrix times(std::span<const double> scores) const;
  bool is_singular(size_t lane) const { return is_singular_[lane]; }
  /// Makes NaN of each coefficient that leans on what a lane leaves open.
  void mark_unknown(Matrix& of_coefficients) const;

 private:
  void note_open_direction(size_t pivot, const Matrix& back, double least, Matrix& column);

  Matrix packed_;
  Matrix unknown_;  ///< NaN or 0
  std::array<bool, kLanes> is_singular_{};
};

/// Each coefficient's standard error, from the covariances of the basis' scores times `correction`.
Matrix sandwich_errors(const Matrix& back, const LaneInverse& inverse, const Matrix& covariances,
                       double correction);

}  // namespace restrap
