#pragma once

#include <memory>

#include "statistic/leaves/leaf.hpp"
#include "statistic/variable.hpp"

namespace restrap {

/// A quantile of rows whose weights average 1 among those above 0. Laid end to end by rank, the
/// weights cover 0 to n, and this is the mean value from q(n - 1) to 1 past that: with equal
/// weights, the type 7 quantile. It is in the units of `variable.sorted()`.
std::unique_ptr<Leaf> weighted_quantile(const Variable& variable, double probability,
                                        const Values& weights);

}  // namespace restrap
