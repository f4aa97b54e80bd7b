#pragma once

#include <optional>
#include <span>
#include <vector>

#include "statistic/evaluator.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {

/// The summands, per unit, whose sums give a part's leaves and their covariances.
class Summands {
 public:
  Summands(std::span<const SumLeaf* const> leaves, const Design& design, bool errors);
  Summands(const Summands&) = delete;
  Summands& operator=(const Summands&) = delete;

  std::span<const Summand> summands() const { return summands_; }

  /// Adds a stratum of `units` drawn units, with these sums, to the evaluator's part. The first
  /// stratum replaces what was there.
  void add_stratum(std::span<const LaneValues> sums, double units, bool is_first, size_t part,
                   Evaluator& evaluator) const;

 private:
  size_t place_of(const Summand& summand);

  std::vector<std::vector<double>> cluster_totals_;
  std::vector<Summand> summands_;
  std::vector<std::optional<size_t>> of_leaf_;  ///< none for a count that cannot vary
  std::vector<size_t> of_pair_;
};

}  // namespace restrap
