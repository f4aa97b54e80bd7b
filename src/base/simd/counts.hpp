#pragma once

#include <span>

#include "base/random/generator.hpp"
#include "base/random/poisson_table.hpp"
#include "base/simd/lanes.hpp"

// Both kernels overwrite `counts` and return each lane's total. Given its total, a lane's counts
// are those of that many independent uniform draws of a row.
namespace restrap {

/// The cells that the table leaves unsettled are drawn after each tile of this many rows.
inline constexpr size_t kPoissonTileRows = 512;

/// An independent Poisson count in every cell.
LaneTotals poisson_counts(Streams& streams, const PoissonTable& table,
                          std::span<LaneCounts> counts);

inline constexpr size_t kMostTalliedRows = 48;

/// As many draws as there are rows, less the few that would have been biased.
LaneTotals tallied_counts(Streams& streams, std::span<LaneCounts> counts);

}  // namespace restrap
