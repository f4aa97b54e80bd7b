#pragma once

#include <functional>

#include "design/folds/folds.hpp"
#include "restrap/learner.hpp"

namespace restrap {

/// Calls a job with each run of `each` indices below a count, perhaps on several threads.
using Loop = std::function<void(size_t count, size_t each, const std::function<void(Range)>& job)>;

/// Where the predictions for some rows go. `scores` is empty unless there are two classes.
struct Predicted {
  std::span<double> values;
  std::span<double> scores;

  /// Fills in both from the chance of the positive class in `scores`.
  void decide() const {
    for (size_t i = 0; i < scores.size(); ++i) values[i] = scores[i] > 0.5 ? 1 : 0;
  }
};

inline Predicted part_of(Predictions& all, Range rows) {
  return {rows.of(std::span(all.values)),
          all.scores.empty() ? std::span<double>() : rows.of(std::span(all.scores))};
}

/// The folds that are not marked as done.
inline std::vector<Row> folds_left(std::span<const uint8_t> done) {
  std::vector<Row> left;
  for (Row fold = 0; fold < done.size(); ++fold) {
    if (done[fold] == 0) left.push_back(fold);
  }
  return left;
}

/// A way to predict one response. Both functions are safe to call from several threads.
struct Predictor {
  /// Fits to the training rows alone, and predicts the test rows.
  std::function<void(std::span<const Row> train, std::span<const Row> test, Predicted)> refit;
  /// Optional: predicts the folds of a round together, just as `refit` would, and marks those done.
  using Shortcut = std::function<void(const Round&, const Loop&, Predictions&, std::span<uint8_t>)>;
  Shortcut shortcut{};
};

}  // namespace restrap
