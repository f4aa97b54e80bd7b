#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/simd/feature_tiles.hpp"
#include "design/permutations/arrangements.hpp"

namespace restrap {

/// Features in tiles of eight. Each is scaled to a sum of squares of 1, and centred unless its
/// samples are differences of pairs. NaN is a missing cell.
class FeatureMatrix {
 public:
  FeatureMatrix(size_t features, size_t samples);

  size_t features() const { return features_; }
  size_t tiles() const { return (features_ + kTileWidth - 1) / kTileWidth; }
  std::span<const Eight> tile(size_t index) const { return {&cells_[index * samples_], samples_}; }

  void set(size_t feature, std::span<const double> values);
  /// Keeps these features, in this order.
  void select(std::span<const Row> features);

 private:
  double& cell(size_t feature, size_t sample) {
    return cells_[feature / kTileWidth * samples_ + sample][feature % kTileWidth];
  }

  size_t features_;
  size_t samples_;
  std::vector<Eight> cells_;
};

/// The keys of a tile's features under a block of arrangements. Each thread needs its own copy.
class FeatureRoute {
 public:
  FeatureRoute(const PermutationScheme& permutations, bool by_rank);

  void clear();
  /// Adds the selected batch to the block.
  void append(Arrangements& arrangements);
  /// They last until the next call.
  Keys keys(std::span<const Eight> tile);

  /// Set if the tile's keys follow from the second group's sum, and perhaps its sum of squares.
  const std::optional<KeyFormula>& formula(std::span<const Eight> tile);
  bool needs_squares() const { return !flips_ && !by_rank_ && groups_[1].size != groups_[0].size; }

 private:
  struct Group {
    double size = 0;
    Picks picks;
    std::vector<Eight> counts, sums, squares;
  };

  void sum_over(Group& group, bool with_squares);

  bool flips_;
  bool by_rank_;
  size_t arrangements_ = 0;
  std::vector<Group> groups_;
  TileParts tile_;
  std::optional<KeyFormula> formula_;
  std::vector<Eight> keys_;
};

}  // namespace restrap
