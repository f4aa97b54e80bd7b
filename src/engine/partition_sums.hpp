#pragma once

#include "base/random/key.hpp"
#include "engine/routes/summands.hpp"

namespace restrap {

/// One partition's share of a stratum.
struct PartitionPlace {
  std::span<const int64_t> starts;  ///< as for `partition_draws`
  size_t partition;
  Key key;  ///< the stratum's
};

/// Sums of summands: a row for each summand, with an entry for each resample and then one for the
/// data as observed. Those of a stratum's partitions add up to the stratum's.
using SumRows = std::vector<double>;

/// The sums of one part of a plan over rows that the plan has never seen. The plan is built on a
/// few example rows, the same in every process, which fix how each column is centred and scaled.
class PartitionSums {
 public:
  /// If the part has masks, they follow its first `arguments` columns.
  PartitionSums(const Part& part, size_t arguments, bool clustered);

  const Summands& summands() const { return summands_; }

  /// For each leaf in turn, its total in each cluster. `mask` is the one that these rows are in.
  std::vector<double> cluster_totals(std::span<const Values> arguments, size_t mask,
                                     const Design& clusters) const;

  /// `columns` are the arguments, or with clusters the leaves' totals.
  SumRows resample(std::span<const Values> columns, const PartitionPlace& place,
                   size_t resamples) const;

 private:
  const Part& part_;
  size_t arguments_;
  bool clustered_;
  Summands summands_;
};

}  // namespace restrap
