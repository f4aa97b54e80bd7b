#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/support/host_device.hpp"

// Permutation tests of many features at once. A vector holds eight features, and the loops run
// over arrangements.
namespace restrap {

inline constexpr size_t kTileWidth = 8;

template <class T>
struct alignas(64) PerFeature : std::array<T, kTileWidth> {};
using Eight = PerFeature<double>;

/// A tile's values with 0 for the missing ones, their squares, and 1 for each that is present.
struct TileParts {
  std::vector<Eight> values, squares, present;
  Eight sizes{};
  Eight totals{};
};

void split_tile(std::span<const Eight> tile, TileParts& parts);

/// A group's samples under each arrangement: a word for each stretch of samples, with a bit each.
inline constexpr size_t kStretch = 50;
using Picks = std::vector<std::vector<uint64_t>>;

/// For each arrangement, the sum of its samples.
void subset_sums(std::span<const Eight> samples, const Picks& picks, std::span<Eight> sums);

/// A key is t |t| / (1 + t²): it orders as t does, but stays finite. With s for a sum less `shift`,
/// and q for a sum of squares, it is s |s| / (constant + per_square * q + per_sum * s²).
struct KeyFormula {
  Eight shift, constant, per_square, per_sum;
};

/// Keys this close differ only by rounding.
inline constexpr double kKeyTolerance = 1e-12;

/// The key as a maximum sees it. `direction` is 1 or -1 for one side, and 0 for both.
RESTRAP_HOST_DEVICE inline double turned(double key, int direction) {
  return direction < 0 || (direction == 0 && key < 0) ? -key : key;
}

/// The keys of one tile under each arrangement: `values` themselves, or what `formula` makes of
/// them and of `squares`, which may be empty if it has no part.
struct Keys {
  std::span<const Eight> values;
  const KeyFormula* formula = nullptr;
  std::span<const Eight> squares{};
};

Eight first_keys(const Keys& keys);

/// One group's sums under each arrangement, of features centred and scaled to a sum of squares
/// of 1.
struct GroupSums {
  std::span<const Eight> counts, sums, squares;
};

/// Keys of Welch's F, or with `by_rank` of Kruskal and Wallis's H, signed if there are two groups.
/// NaN where a group has too few values.
void groups_to_keys(std::span<const GroupSums> groups, bool by_rank, std::span<Eight> keys);

struct FeatureCounts {
  PerFeature<int64_t> less, greater, either, defined;
  PerFeature<int64_t> outdone;  ///< by this feature or one before it

  void operator+=(const FeatureCounts& other) {
    for (const auto field : {&FeatureCounts::less, &FeatureCounts::greater, &FeatureCounts::either,
                             &FeatureCounts::defined, &FeatureCounts::outdone}) {
      for (size_t i = 0; i < kTileWidth; ++i) (this->*field)[i] += (other.*field)[i];
    }
  }
};

/// Counts the arrangements whose keys are as extreme as the observed. `largest` carries each
/// arrangement's maximum of the `turned` keys from tile to tile.
void count_extremes(const Keys& keys, const Eight& observed, int direction,
                    std::span<double> largest, FeatureCounts& counts);

}  // namespace restrap
