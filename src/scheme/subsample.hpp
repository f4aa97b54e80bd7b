#pragma once

#include <vector>

#include "scheme/scheme.hpp"

namespace restrap {

/// Picks the units of subsamples, in time that depends on their size and not on the data's.
class SubsamplePicker {
 public:
  /// The units, counted from the stratum's start. They last until the next call.
  std::span<const Row> pick(const Design& design, size_t stratum, Randomness& random);

 private:
  std::vector<Row> picked_;
  std::vector<bool> taken_;
};

}  // namespace restrap
