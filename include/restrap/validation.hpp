#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "restrap/inferences.hpp"

#pragma GCC visibility push(default)
namespace restrap {

/// What cross-validation adds to a result.
struct Validation {
  std::string model;
  std::string scheme{};  ///< "10-fold", "leave-one-out", "forward 5-fold", "out-of-bag" or ".632+"
  uint64_t fold_count = 0;  ///< in one repeat
  uint64_t repeats = 1;
  std::vector<double> folds{};  ///< each fold's score, repeat after repeat
  double training = kNoValue;   ///< of a fit to all rows, on those rows
  double baseline = kNoValue;   ///< of a model with no features, on the same folds
  /// If set, the result is this model's score less that of the model named here, fold by fold.
  std::string against{};
};

/// Each row's fold and held-out predictions. Rows are those of the data, counted from 0.
struct HeldOut {
  /// One repeat of one scheme.
  struct Pass {
    std::string scheme;
    uint64_t repeat;  ///< from 1
    std::vector<uint32_t> rows{};
    std::vector<uint32_t> folds{};  ///< of each of `rows`, from 1
  };
  /// One model's predictions for the rows of a pass.
  struct Run {
    size_t pass;
    std::string formula;
    std::string model;
    std::vector<double> values;
    std::vector<double> scores;  ///< of the positive class, if there are any
  };

  std::string response{};
  std::vector<std::string>
      classes{};                ///< what the values stand for; of two, the second is positive
  std::vector<double> truth{};  ///< for each row of the data
  std::vector<std::string> samples{};  ///< each row's name, if there is a sample sheet
  std::vector<Pass> passes{};
  std::vector<Run> runs{};
};

}  // namespace restrap
#pragma GCC visibility pop
