#pragma once

#include "design/folds/folds.hpp"
#include "restrap/learner.hpp"

namespace restrap {

/// The caller's splits, of rows numbered from 0 to `rows`, as rounds with equally many folds.
/// Splits that take turns to hold out every row once make one round, whose predictions are pooled.
/// Any others are a round each.
std::vector<Round> given_rounds(std::vector<Split> splits, size_t rows);

}  // namespace restrap
