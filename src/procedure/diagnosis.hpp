#pragma once

#include <optional>
#include <vector>

#include "inference/confidence.hpp"
#include "inference/heavy_tail.hpp"
#include "inference/serial.hpp"
#include "statistic/plan.hpp"

namespace restrap {

/// A quantile whose interval has an end beyond the data, or a minimum or maximum.
struct Extreme {
  double probability;
  double size;
  double size_needed;  ///< for finite ends; infinite for a minimum or maximum
};

/// The three ways in which the bootstrap fails.
struct Diagnosis {
  std::optional<Extreme> extreme;
  std::optional<HeavyTail> heavy_tail;
  Dependence dependence = Dependence::none;  ///< that the design does not account for
  double neighbour_correlation = 0;
};

/// With `independent`, the user has vouched for the order of the rows.
Diagnosis diagnose(const Plan& plan, const Confidence& confidence, bool independent,
                   Progress& progress);

std::optional<Extreme> find_extreme(double probability, double size, const Confidence& confidence);

/// For each part, `times` the optimal block length, but short enough to leave several blocks.
std::vector<Blocks> fitted_blocks(const Plan& plan, Blocks::Kind kind, double times,
                                  Progress& progress);

}  // namespace restrap
