#pragma once

#include "method/policy/diagnosis.hpp"
#include "method/run.hpp"

// The warnings about an estimate, each with its remedy.
namespace restrap {

/// `small-sample` and `few-clusters`.
void warn_of_size(const Plan& plan, const Result& result, Warnings& warnings);

// `extreme`, `heavy-tail` and `dependence`. `handled` says whether auto allowed for them.
void warn_of_extreme(const Extreme& extreme, bool handled, const Result& result,
                     Warnings& warnings);
void warn_of_heavy_tail(const HeavyTail& tail, bool handled, const Result& result,
                        Warnings& warnings);
void warn_of_series(const Pattern& pattern, bool handled, const Result& result, Warnings& warnings);

/// `degenerate` and `undefined`.
void warn_of_replicates(const Result& result, size_t resamples, size_t infinite,
                        Warnings& warnings);

/// `resolution`, for an interval with only `support` replicates beyond an end.
void warn_of_thin_tail(const Result& result, const Interval& interval, double support,
                       size_t resamples, Warnings& warnings);

/// Whether the sample can be resampled and the statistic has a value. If not, that is an error
/// when the result `is_alone`, and otherwise a warning, so that the other groups are not lost.
bool check_estimable(const Design& design, bool is_alone, const Result& result, Warnings& warnings);

}  // namespace restrap
