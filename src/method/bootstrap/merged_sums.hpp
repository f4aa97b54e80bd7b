#pragma once

#include <array>
#include <string_view>
#include "restrap/internal/partitions.hpp"

#include "engine/routes/summands.hpp"
#include "method/bootstrap/methods.hpp"

namespace restrap {

struct MergedPart {
  const Summands& summands;
  std::span<const StratumSums> strata;
  std::vector<size_t> groups;  ///< that each leaf is of
};

/// The intervals that need nothing but sums.
inline constexpr std::array<std::string_view, 6> kMergedIntervals = {
    "auto", "studentized", "percentile", "basic", "normal", "t"};

/// A bootstrap whose sums were drawn in partitions and then added up. The observed sums follow
/// those of the resamples. `df` is the design's.
AlreadyResampled merged_bootstrap(const Plan& plan, std::span<const MergedPart> parts,
                                  size_t resamples, double df, Progress& progress);

}  // namespace restrap
