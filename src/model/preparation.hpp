#pragma once

#include "model/dataset.hpp"

// What happens to the features before a fit. It learns from the training rows alone.
namespace restrap {

/// The intercept's column and the `count` features with the largest ANOVA F, or for numbers the
/// largest absolute correlation, in their order. Ties go to the earlier feature.
std::vector<size_t> select_columns(const Matrix& x, const Response& response,
                                   std::span<const Row> train, size_t count);

struct Prepared {
  Matrix train;
  Matrix test;
};

/// These columns, or all if none are given, centred on the training rows. With `scales` they are
/// divided by their standard deviation there, with divisor n, unless that is 0.
Prepared prepare(const Matrix& x, std::span<const size_t> columns, std::span<const Row> train,
                 std::span<const Row> test, bool scales);

/// At most one column for each training row, with the same products between training rows and any
/// row. A ridge fit predicts the same from them.
Prepared narrowed(const Prepared& wide);

}  // namespace restrap
