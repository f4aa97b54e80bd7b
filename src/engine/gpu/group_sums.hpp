#pragma once

#include "engine/gpu/labels.hpp"
#include "engine/gpu/sums.hpp"

namespace restrap {

/// The groups' sums under each arrangement, from the GPU, a window of batches at a time.
class GpuGroupSums {
 public:
  GpuGroupSums(const PermutationScheme& permutations, const std::optional<Key>& key, uint64_t count,
               const GroupSummands& summed, const Workers& workers);

  /// Sums the next window. After the last, it is empty.
  Range next();
  /// For `Arrangements::select`.
  std::span<const LaneValues> of(size_t batch) const { return sums_.of(batch); }

 private:
  Gpu& gpu_;
  size_t first_group_;
  GpuLabels labels_;
  GpuSums sums_;
};

}  // namespace restrap
