#pragma once

#include "engine/workers.hpp"
#include "model/predictor.hpp"
#include "statistic/metric.hpp"

namespace restrap {

/// Predictions for the held rows of a round, in their order.
Predictions predict_round(const Predictor& predictor, const Response& response, const Round& round,
                          const Workers& workers);

/// Calls `job` for each of `count` rounds. They share the threads if there are enough of them, and
/// otherwise each has all the threads.
void for_each_round(size_t count, const Workers& workers,
                    const std::function<void(size_t, const Workers&)>& job);

/// The predictions that a metric judges: the scores if it takes them, and else the values.
const Vector& judged_by(const Metric& metric, const Response& response,
                        const Predictions& predictions);

/// The metric's first column for the held rows, which for a mean is each row's own term.
Values row_terms(const Metric& metric, const Response& response, const Round& round,
                 const Predictions& predictions);

/// The metric, from the mean of its row terms. Its form is `mean` or `root_mean`.
double from_mean_term(const Metric& metric, double mean);

struct MetricScores {
  double pooled = kNaN;
  Vector folds{};
};

/// The metric over all held rows together, and with `of_folds` over each fold too.
MetricScores score_round(const Metric& metric, const Response& response, const Round& round,
                         const Predictions& predictions, bool of_folds);

}  // namespace restrap
