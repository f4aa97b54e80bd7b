#pragma once

#include <functional>
#include <vector>

#include "base/simd/lanes.hpp"
#include "base/support/range.hpp"
#include "engine/workers.hpp"
#include "inference/distribution.hpp"

namespace restrap {

/// Where one output's replicates of a batch go. `errors` is empty if none are wanted.
struct BatchOutput {
  std::span<double> values;
  std::span<double> errors;
};

/// Fills each of its outputs for one batch, from nothing but the batch's index. Each thread calls
/// its own copy. Formulas, functions, coefficients and merged sums are all estimators.
using Estimator = std::function<void(Batch, std::span<const BatchOutput>)>;

/// What an estimator is run for.
struct Replication {
  size_t outputs;
  size_t count;  ///< of replicates
  bool errors;
  double work = 0;  ///< what one replicate counts for in the progress
  bool is_long = false;
};

/// The replicates of each output. The batches are shared among threads, or among processes.
std::vector<Replicates> replicate(const Estimator& estimator, const Replication& task,
                                  const Workers& workers);

/// The same where a GPU prepares the batches: each call of `next` readies more, until none are
/// left.
std::vector<Replicates> replicate(const Estimator& estimator, const Replication& task,
                                  const Workers& workers, const std::function<Range()>& next);

}  // namespace restrap
