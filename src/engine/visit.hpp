#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "design/permutations/arrangements.hpp"
#include "engine/workers.hpp"
#include "inference/p_values.hpp"

namespace restrap {

/// Some statistics for each lane of a batch. Each thread calls its own copy.
using BatchStatistics = std::function<void(Arrangements&, std::span<LaneValues>)>;

/// Statistics to count over the arrangements of a permutation scheme.
struct Visit {
  const PermutationScheme& permutations;
  BatchStatistics statistics;
  std::vector<Observed> observed;  ///< for each statistic whose tails are counted
  const GroupSummands& summed;     ///< all that they read, if there is a GPU
  double nanoseconds;              ///< their rough cost for one arrangement
};

/// Counts each statistic's tails in the first `count` arrangements: random ones, or without a key
/// an enumeration. It fills each of `kept` with the first values of the statistic in its place.
std::vector<Tails> count_tails(const Visit& visit, const std::optional<Key>& key, uint64_t count,
                               const Workers& workers, std::span<const std::span<double>> kept);

}  // namespace restrap
