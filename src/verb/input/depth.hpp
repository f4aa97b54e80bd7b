#pragma once

#include "data/table/features.hpp"
#include "verb/input/sample_sheet.hpp"
#include "verb/options/job.hpp"

namespace restrap {

/// Does as --normalise says to the samples in use. Without it, refuses what look like raw counts of
/// unequal depth, in which every feature would follow the depth.
void normalise(FeatureTable& table, const Samples& samples, Job& job);

}  // namespace restrap
