#pragma once

#include <span>
#include <vector>

#include "design/permutations/label_steps.hpp"
#include "design/permutations/permutation_scheme.hpp"

namespace restrap {

/// How a batch of random arrangements is drawn, as a plane of `Members` for each group.
///
/// In a large stratum, each group after the first takes every unit that is still free by the toss
/// of a coin, and then adds or removes random ones until its size is right. No step tells one unit
/// from another, so every subset is equally likely. Small strata are shuffled.
struct LabelDraws {
  explicit LabelDraws(const PermutationScheme& of);

  void draw(const Key& key, size_t batch, std::span<Members> planes) const;
  /// A group's share of each large stratum.
  std::span<const Share> shares_of(size_t group) const {
    return std::span(shares).subspan((group - 1) * large.size(), large.size());
  }

  const PermutationScheme* permutations;
  std::vector<UnitRange> small;
  std::vector<LargeStratum> large;
  std::vector<StratumPiece> pieces;
  std::vector<Share> shares;
};

}  // namespace restrap
