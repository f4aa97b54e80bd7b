#pragma once

#include "table/features.hpp"
#include "verb/job.hpp"
#include "verb/sample_sheet.hpp"

namespace restrap {

/// Does as --normalise says to the samples in use. Without it, refuses what look like raw counts of
/// unequal depth, in which every feature would follow the depth.
void normalise(FeatureTable& table, const Samples& samples, Job& job);

}  // namespace restrap
