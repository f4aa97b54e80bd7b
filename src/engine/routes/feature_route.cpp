#include "engine/routes/feature_route.hpp"

#include <algorithm>
#include <cmath>

namespace restrap {
namespace {

bool is_complete(const TileParts& tile) {
  return std::ranges::min(tile.sizes) == static_cast<double>(tile.values.size());
}

}  // namespace

FeatureMatrix::FeatureMatrix(size_t features, size_t samples)
    : features_(features), samples_(samples), cells_(tiles() * samples) {}

void FeatureMatrix::set(size_t feature, std::span<const double> values) {
  for (size_t sample = 0; sample < samples_; ++sample) cell(feature, sample) = values[sample];
}

// A few samples at a time, so that it needs little more memory than the matrix.
void FeatureMatrix::select(std::span<const Row> features) {
  constexpr size_t kAtOnce = 8;
  std::vector<std::array<double, kAtOnce>> held(features.size());
  for (size_t first = 0; first < samples_; first += kAtOnce) {
    const size_t count = std::min(kAtOnce, samples_ - first);
    for (size_t i = 0; i < features.size(); ++i) {
      for (size_t j = 0; j < count; ++j) held[i][j] = cell(features[i], first + j);
    }
    for (size_t i = 0; i < features.size(); ++i) {
      for (size_t j = 0; j < count; ++j) cell(i, first + j) = held[i][j];
    }
  }
  features_ = features.size();
}

FeatureRoute::FeatureRoute(const PermutationScheme& permutations, bool by_rank)
    : flips_(permutations.flips), by_rank_(by_rank), groups_(permutations.groups) {
  for (const uint32_t label : permutations.labels) groups_[label].size += 1;
}

void FeatureRoute::clear() { arrangements_ = 0; }

void FeatureRoute::append(Arrangements& arrangements) {
  for (size_t index = 0; index < groups_.size(); ++index) {
    const auto members = arrangements.members(index);
    Picks& picks = groups_[index].picks;
    picks.resize((members.size() + kStretch - 1) / kStretch);
    for (size_t stretch = 0; stretch < picks.size(); ++stretch) {
      const auto rest = members.subspan(stretch * kStretch);
      PerLane<uint64_t> words{};
      std::copy_n(rest.begin(), std::min(rest.size(), kStretch), words.begin());
      transpose_bits(words);
      picks[stretch].resize(arrangements_ + arrangements.lanes());
      std::copy_n(words.begin(), arrangements.lanes(), &picks[stretch][arrangements_]);
    }
  }
  arrangements_ += arrangements.lanes();
}

// From t² as a function of the second group's sum s and sum of squares q.
const std::optional<KeyFormula>& FeatureRoute::formula(std::span<const Eight> tile) {
  split_tile(tile, tile_);
  formula_.reset();
  if (!flips_ && (groups_.size() > 2 || !is_complete(tile_))) return formula_;
  const double a = groups_[0].size;
  const double b = groups_[1].size;
  const double per_sum = 1 / a + 1 / b;
  KeyFormula& formula = formula_.emplace();
  for (size_t i = 0; i < kTileWidth; ++i) {
    const double n = tile_.sizes[i];
    if (flips_) {  // z² = 4s², and t² = 4s² (n - 1) / (n - 4s²)
      formula.shift[i] = tile_.totals[i] / 2;
      formula.constant[i] = by_rank_ ? 0.25 : n / (4 * (n - 1));
      formula.per_sum[i] = by_rank_ ? 1 : 1 - 1 / (n - 1);
    } else if (by_rank_) {
      formula.constant[i] = 1 / (per_sum * (n - 1));
      formula.per_sum[i] = 1;
    } else {
      const double of_a = 1 / (a * (a - 1) * square(per_sum));
      const double of_b = 1 / (b * (b - 1) * square(per_sum));
      formula.constant[i] = of_a;
      formula.per_square[i] = of_b - of_a;
      formula.per_sum[i] = 1 - of_a / a - of_b / b;
    }
  }
  return formula_;
}

void FeatureRoute::sum_over(Group& group, bool with_squares) {
  group.sums.resize(arrangements_);
  group.squares.resize(with_squares ? arrangements_ : 0);
  subset_sums(tile_.values, group.picks, group.sums);
  if (with_squares) subset_sums(tile_.squares, group.picks, group.squares);
}

Keys FeatureRoute::keys(std::span<const Eight> tile) {
  if (formula(tile)) {
    Group& other = groups_[1];
    sum_over(other, needs_squares());
    return {other.sums, &*formula_, other.squares};
  }
  std::vector<GroupSums> sums;
  for (Group& group : groups_) {
    sum_over(group, !by_rank_);
    Eight size;
    size.fill(group.size);
    group.counts.assign(arrangements_, size);
    if (!is_complete(tile_)) subset_sums(tile_.present, group.picks, group.counts);
    sums.push_back({group.counts, group.sums, group.squares});
  }
  keys_.resize(arrangements_);
  groups_to_keys(sums, by_rank_, keys_);
  return {keys_};
}

}  // namespace restrap
