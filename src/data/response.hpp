#pragma once

#include "base/linalg/algebra.hpp"

namespace restrap {

/// What is to be predicted.
struct Response {
  Vector values;       ///< numbers, or classes from 0; of two, 1 is the positive one
  size_t classes = 0;  ///< 0 for numbers

  Response at(std::span<const Row> rows) const;
  /// Takes the mean from numbers, and returns it. Classes stay as they are, and give 0.
  double centre();
};

}  // namespace restrap
