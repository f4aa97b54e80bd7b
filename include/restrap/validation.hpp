#pragma once

#include "restrap/inferences.hpp"

namespace restrap {

/// What cross-validation adds to a result.
struct Validation {
  std::string model;
  uint64_t fold_count = 0;
  std::vector<double> folds{};
  double training = kNoValue;
  double baseline = kNoValue;
};

/// Each row's fold and held-out predictions.
struct HeldOut {};

}  // namespace restrap
