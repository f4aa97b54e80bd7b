#pragma once

#include <span>

#include "base/random/key.hpp"
#include "base/simd/lanes.hpp"

namespace restrap {

/// How many of each resample's draws from a stratum fall in one partition. `starts` holds the units
/// before each partition, and then the total.
///
/// Binomials halve the partitions again and again, which is exactly multinomial. Each split has its
/// own stream, so a partition finds its share alone and the shares still add up.
PerLane<size_t> partition_draws(std::span<const int64_t> starts, size_t partition, const Key& key,
                                size_t batch);

}  // namespace restrap
