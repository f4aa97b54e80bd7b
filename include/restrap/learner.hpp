#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "restrap/data.hpp"
#include "restrap/options.hpp"
#include "restrap/record.hpp"

// Cross-validation of the caller's own models. Rows are those of the data, counted from 0. Rows
// that lack the response or a column of the design are in no split.
#pragma GCC visibility push(default)
namespace restrap {

struct Split {
  std::vector<uint32_t> train;  ///< out of bag, a row is listed as often as it was drawn
  std::vector<uint32_t> test;
};

/// Each split is made when it is asked for. They hold no reference to the data.
struct Splits {
  size_t size = 0;
  std::function<Split(size_t index)> at;
  uint64_t seed = 0;
};

/// The splits that `cv` uses under the same options, repeat after repeat. Folds are stratified by
/// the `response` column if it has text or just two values, or if `has_classes` says that its
/// numbers are classes. It may be empty.
Splits splits(const Data& data, const std::string& response, const Options& options = {},
              bool has_classes = false);

/// For each test row, in order.
struct Predictions {
  std::vector<double> values{};  ///< numbers, or classes coded as in `Fold::response`
  std::vector<double> scores{};  ///< of class 1, if there are two classes and the learner has any
};

/// One fit that is asked of a learner.
struct Fold {
  std::span<const uint32_t> train;
  std::span<const uint32_t> test;
  /// What to learn, for each training row; shuffled in a permutation test. Classes are coded from
  /// 0, and of two the positive one is 1.
  std::span<const double> response;
  size_t classes;  ///< in the whole data; 0 for numbers
};

struct Learner {
  enum class Predicts : uint8_t {
    numbers,
    classes,
    scores,         ///< classes, and of two a score that rises with class 1
    probabilities,  ///< the same, where that score is a chance
  };

  std::string name;
  Predicts predicts;
  /// Called from one thread unless `Options::threads` asks for more. It may throw.
  std::function<Predictions(const Fold&)> fit_and_predict;
};

/// As `cv` of formulas. The data needs only the response and the columns of the design.
/// `given` splits, if there are any, take the place of `Options::folds`.
Record cv(const Data& data, const std::string& response, const std::vector<Learner>& learners,
          const Options& options = {}, std::span<const Split> given = {});

}  // namespace restrap
#pragma GCC visibility pop
