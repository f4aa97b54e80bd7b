#pragma once

#include "statistic/evaluator.hpp"

// A part of sums, as observed. Each works a tile at a time, since on large data fresh arrays cost
// more than the sums do. They return false unless the leaves are all sums and the units are rows
// without blocks.
namespace restrap {

/// Sets the first lane of the part's leaves, and of their covariances if the evaluator takes them.
bool observe_sums(const Part& part, size_t index, Evaluator& evaluator);

/// Adds what one more copy of each row adds to the statistic, given the evaluator's slopes.
bool add_influence_of_sums(const Part& part, size_t index, const Evaluator& evaluator,
                           std::span<double> influence);

}  // namespace restrap
