#pragma once

#include "inference/confidence.hpp"
#include "inference/exact_limits.hpp"
#include "method/bootstrap/bootstrap.hpp"

// Intervals for quantiles and proportions. Both rest on a binomial count, whose size is cut to
// allow for clusters or blocks.
namespace restrap {

/// Order-statistic limits for each chosen quantile leaf, carried through the formula one at a time
/// and combined in quadrature (MOVER; Zou and Donner, 2008). With `rest`, only extreme quantiles
/// are chosen, and `rest` speaks for everything else.
Limits quantile_limits(Bootstrap& bootstrap, const Confidence& confidence, const Scale& scale,
                       const Limits& rest = {});

/// The mean of a part's first column, whose values are all 0 or 1.
Proportion proportion_of(const Part& part, const Confidence& confidence);

}  // namespace restrap
