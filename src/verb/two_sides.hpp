#pragma once

#include "method/analysis.hpp"
#include "verb/input/matching.hpp"
#include "verb/options/compare_settings.hpp"

namespace restrap {

/// Adds the result for one group against the reference: effect, intervals, test and gate. Only if
/// it `explains_order` does it say what a pattern in the rows means.
Answer compare_sides(const Side& reference, const Side& other, const CompareSettings& settings,
                     bool explains_order, Job& job);

}  // namespace restrap
