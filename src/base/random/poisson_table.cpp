#include "base/random/poisson_table.hpp"

#include <numeric>

namespace restrap {

PoissonTable::PoissonTable(double mean) {
  std::array<double, kCounts> chances{1};
  for (size_t count = 1; count < kCounts; ++count) {
    chances[count] = chances[count - 1] * mean / static_cast<double>(count);
  }
  for (size_t level = 0; level < kLevels; ++level) {
    const double scale = kCells / std::accumulate(chances.begin(), chances.end(), 0.0);
    size_t used = 0;
    for (size_t count = 0; count < kCounts; ++count) {
      for (chances[count] *= scale; chances[count] >= 1; chances[count] -= 1) {
        levels_[level][used++] = static_cast<uint8_t>((kLevels - level) << 4U | count);
      }
    }
    unsettled_ *= static_cast<double>(kCells - used) / kCells;
  }
  std::partial_sum(chances.begin(), chances.end(), cumulative_.begin());
}

}  // namespace restrap
