#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/support/host_device.hpp"

namespace restrap {

/// A Poisson distribution with a mean of at most 1, laid out for byte shuffles.
///
/// Each level has 16 equally likely cells. A cell either settles the count or passes on to the next
/// level, which holds the chances left over. What passes all levels is settled by `remainder`.
class PoissonTable {
 public:
  static constexpr size_t kLevels = 4;
  static constexpr size_t kCells = 16;
  /// A cell that passes on holds 0. One that settles has the count in these bits, and above them a
  /// number that falls from level to level, so the largest of a draw's cells is the one that
  /// counts.
  static constexpr uint8_t kCountBits = 0x0F;

  explicit PoissonTable(double mean);

  const uint8_t* level(size_t index) const { return levels_[index].data(); }
  RESTRAP_HOST_DEVICE uint8_t remainder(double uniform) const {
    const double target = uniform * cumulative_[kCounts - 1];
    // The common counts are tallied without a branch, which could not be predicted.
    constexpr uint8_t kCommon = 10;
    uint8_t count = 0;
    for (size_t i = 0; i < kCommon; ++i) count += cumulative_[i] < target ? 1 : 0;
    while (cumulative_[count] < target) ++count;
    return count;
  }
  /// The chance that a draw passes all levels.
  double unsettled() const { return unsettled_; }

 private:
  static constexpr size_t kCounts = 24;  // larger counts have a chance below 1e-24

  alignas(16) std::array<std::array<uint8_t, kCells>, kLevels> levels_{};
  std::array<double, kCounts> cumulative_{};
  double unsettled_ = 1;
};

}  // namespace restrap
