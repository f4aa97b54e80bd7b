#pragma once

#include "engine/workers.hpp"
#include "model/predictor.hpp"

namespace restrap {

/// Predictions for the held rows of a round, in their order.
Predictions predict_round(const Predictor& predictor, const Response& response, const Round& round,
                          const Workers& workers);

/// Calls `job` for each of `count` rounds. They share the threads if there are enough of them, and
/// otherwise each has all the threads.
void for_each_round(size_t count, const Workers& workers,
                    const std::function<void(size_t, const Workers&)>& job);

}  // namespace restrap
