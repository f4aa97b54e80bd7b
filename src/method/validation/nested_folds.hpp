#pragma once

#include "method/validation/rounds.hpp"
#include "method/validation/scoring.hpp"

namespace restrap {

/// The mean row term of a model fitted to all the data, as it would be on new rows.
struct NestedEstimate {
  double centre;
  double error;
};

/// Nested cross-validation (Bates, Hastie and Tibshirani, 2024), for each of some metrics that are
/// means. `folds` gives each repetition's round, of at least 3 folds.
std::vector<NestedEstimate> nested_estimates(const Predictor& predictor, const Response& response,
                                             const Grouping& grouping,
                                             std::span<const Metric* const> metrics,
                                             size_t repetitions,
                                             const std::function<Round(size_t)>& folds,
                                             const Workers& workers);

}  // namespace restrap
