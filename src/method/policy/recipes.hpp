#pragma once

#include "method/policy/policy.hpp"
#include "method/policy/question.hpp"

namespace restrap {

const Scale& scale_of(Traits::Scale scale);

/// The interval that the policy planned, within the effect's bounds and around its estimate.
/// `of_test` gives the limits that come from the permutation test.
Choice follow(const IntervalPlan& plan, const Question& question, Bootstrap& bootstrap,
              const Confidence& confidence, const std::function<Limits()>& of_test);

/// The plan's words for these limits, which are cut to the bounds and stretched to the estimate.
Choice finished(const IntervalPlan& plan, Limits limits, double estimate, ValueRange bounds);

}  // namespace restrap
