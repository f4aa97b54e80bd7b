#pragma once

#include "model/predictor.hpp"

// Leave-pair-out AUC (Airola and others, 2011). A model fitted without a positive row leans against
// positives, so scores from different fits cannot be ranked together. Here each positive and
// negative are ranked by the one fit that saw neither.
namespace restrap {

struct HeldPairs {
  /// Each fold is a unit with positive rows and then another with negative ones. Past `most`
  /// pairs, a random design takes about that many and uses all units of a kind equally.
  HeldPairs(const Units& units, const Response& response, size_t most, Generator random);

  double auc(const Response& response, const Predictions& predictions) const;

  Round round;
  std::vector<size_t> first_sizes;
  bool is_sampled;
};

/// Whether some fold holds only one class.
bool has_one_sided_fold(const Round& round, const Response& response);

}  // namespace restrap
