#pragma once

#include <cstring>
#include <list>

#include "base/simd/wide.hpp"
#include "design/design.hpp"

namespace restrap {

/// Eight resamples side by side, of a design without counts.
class WideDraw {
 public:
  struct RowWeights {
    std::span<const WideCounts> counts;
    const double* factors = nullptr;  ///< one for each row, if they have weights of their own

    size_t size() const { return counts.size(); }
    WideWeight operator[](size_t row) const {
      return {counts[row], factors != nullptr ? factors + row : nullptr};
    }
  };

  explicit WideDraw(const Design& of) : design(&of) {}

  /// Borrows the counts of the units, which add up to `drawn` in each lane.
  void hold(std::span<const WideCounts> units, size_t drawn);
  /// Makes `draw` the resample in one lane.
  void copy_lane(size_t lane, Draw& draw) const;

  const Design* design;
  RowWeights weights;
  std::span<const WideCounts> unit_weights;
  std::array<std::vector<Segment>, kWide>
      segments;                                ///< empty unless the order of the units matters
  Wide size{};                                 ///< the sum of the row weights
  mutable std::list<std::vector<Wide>> spare;  ///< for Scratch

 private:
  std::vector<WideCounts> of_clustered_rows_;
};

/// Zeros, with a cell for each resample of a draw. A wide draw lends the memory.
template <class Cell>
class Scratch : public std::span<Cell> {
 public:
  Scratch(const Draw& /*draw*/, size_t size) : own_(1) { clear(size); }
  Scratch(const WideDraw& draw, size_t size) : lender_(&draw.spare) {
    if (lender_->empty()) lender_->emplace_back();
    own_.splice(own_.begin(), *lender_, lender_->begin());
    clear(size);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (lender_ != nullptr) lender_->splice(lender_->begin(), own_);
  }

 private:
  void clear(size_t size) {
    std::vector<Cell>& cells = own_.front();
    if (cells.size() <= size) cells.resize(size + 1);
    std::memset(cells.data(), 0, size * sizeof(Cell));
    std::span<Cell>::operator=({cells.data(), size});
  }

  std::list<std::vector<Cell>> own_;
  std::list<std::vector<Cell>>* lender_ = nullptr;
};

}  // namespace restrap
