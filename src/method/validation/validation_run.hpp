#pragma once

#include <memory>
#include <optional>

#include "method/validation/held_pairs.hpp"
#include "method/validation/rounds.hpp"
#include "method/validation/scoring.hpp"

namespace restrap {

/// A way to split the rows into training and test sets.
struct Splitting {
  enum class Kind : uint8_t {
    shuffled,
    contiguous,
    each_unit,
    forward,
    given,
    out_of_bag,
    blended
  };

  Kind kind;
  size_t folds;                                       ///< in one round
  size_t rounds;                                      ///< repeats, or resamples
  std::shared_ptr<const std::vector<Round>> given{};  ///< the rounds, if the caller made them

  bool is_bootstrap() const { return kind >= Kind::out_of_bag; }
  bool is_random() const { return kind == Kind::shuffled || is_bootstrap(); }
  Round round(size_t index, const Units& units, const Grouping& grouping, const Response& response,
              const Key& key) const;
};

/// The rounds of one splitting, on which every model is judged alike.
class ValidationRun {
 public:
  struct Outcome {
    std::vector<Predictions> predictions;  ///< for each round
    std::vector<MetricScores> scores;      ///< for each metric, with the folds of all rounds
  };

  /// Borrows the response and the metrics.
  ValidationRun(const Splitting& splitting, const Units& units, const Grouping& grouping,
                const Response& response, std::span<const Metric* const> metrics, const Key& key);
  /// The same rounds, for other numbers.
  ValidationRun(const ValidationRun& other, const Response& response);

  const std::vector<Round>& rounds() const { return *rounds_; }
  /// Set if an AUC is wanted and the folds are too small or one-sided to be pooled.
  const std::optional<HeldPairs>& pairs() const { return pairs_; }
  /// How many fits `run` makes.
  size_t fits() const;
  /// The mean size of a test set over that of a training set.
  double test_ratio() const;

  Outcome run(const Predictor& predictor, bool of_folds, const Workers& workers) const;
  /// Each metric's score for a model with no features.
  Vector baselines(const Workers& workers) const;

 private:
  Outcome run(std::span<const Metric* const> metrics, const Predictor& predictor, bool of_folds,
              const Workers& workers) const;

  Splitting splitting_;
  const Response& response_;
  std::span<const Metric* const> metrics_;
  std::shared_ptr<const std::vector<Round>> rounds_;
  std::optional<HeldPairs> pairs_;
};

/// The mean of fold scores, and Nadeau and Bengio's (2003) standard error for it, which allows for
/// the overlap of the training sets. Folds with no score are left out.
struct CorrectedMean {
  CorrectedMean(std::span<const double> scores, double test_ratio);

  double mean;
  double error;
  double df;
};

}  // namespace restrap
