#pragma once

#include "model/predictor.hpp"
#include "statistic/metric.hpp"

namespace restrap {

/// The predictions that a metric judges: the scores if it takes them, and else the values.
const Vector& judged_by(const Metric& metric, const Response& response,
                        const Predictions& predictions);

/// The metric's first column for the held rows, which for a mean is each row's own term.
Values row_terms(const Metric& metric, const Response& response, const Round& round,
                 const Predictions& predictions);

/// Whether the metric is a mean of row terms, or its root.
bool is_of_row_terms(const Metric& metric);

/// Such a metric, from the mean of its row terms.
double from_mean_term(const Metric& metric, double mean);

struct MetricScores {
  double pooled = kNaN;
  Vector folds{};
  /// Of r2, each fold's score against the spread of all held rows. Against a small fold's own
  /// spread it says little about the pooled score.
  Vector steadied{};

  /// What intervals and comparisons go by.
  const Vector& evidence() const { return steadied.empty() ? folds : steadied; }
};

/// Each metric over all held rows together, and with `of_folds` over each fold too.
std::vector<MetricScores> score_round(std::span<const Metric* const> metrics,
                                      const Response& response, const Round& round,
                                      const Predictions& predictions, bool of_folds);

}  // namespace restrap
