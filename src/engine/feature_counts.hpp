#pragma once

#include <optional>
#include <vector>

#include "engine/routes/feature_route.hpp"
#include "engine/workers.hpp"

namespace restrap {

/// A matrix under the first `count` arrangements: random ones, or without a key an enumeration.
struct FeatureJob {
  const PermutationScheme& permutations;
  const FeatureMatrix& matrix;
  std::span<const Eight> observed;  ///< each tile's keys
  bool by_rank;
  int direction;  ///< as for count_extremes
  std::optional<Key> key;
  uint64_t count;
  double work;  ///< what one arrangement counts for in the progress
};

/// For each tile, how many arrangements are as extreme as the observed one.
std::vector<FeatureCounts> count_features(const FeatureJob& job, const Workers& workers);
std::vector<FeatureCounts> count_features_on_gpu(const FeatureJob& job, const Workers& workers);

}  // namespace restrap
