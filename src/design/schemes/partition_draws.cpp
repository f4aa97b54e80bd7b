#include "design/schemes/partition_draws.hpp"

#include "base/random/variates.hpp"

namespace restrap {

PerLane<size_t> partition_draws(std::span<const int64_t> starts, size_t partition, const Key& key,
                                size_t batch) {
  PerLane<size_t> draws;
  draws.fill(starts.back());
  for (size_t first = 0, end = starts.size() - 1; end - first > 1;) {
    const size_t middle = (first + end) / 2;
    const double share = static_cast<double>(starts[middle] - starts[first]) /
                         static_cast<double>(starts[end] - starts[first]);
    Generator random(key, Purpose::chunk_sizes, batch, middle);
    for (size_t& count : draws) {
      const size_t before = draw_binomial(random, static_cast<int64_t>(count), share);
      count = partition < middle ? before : count - before;
    }
    (partition < middle ? end : first) = middle;
  }
  return draws;
}

}  // namespace restrap
