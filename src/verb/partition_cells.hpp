#pragma once

#include <optional>
#include <string>
#include <vector>

#include "restrap/options.hpp"
#include "restrap/statistic.hpp"
#include "support/values.hpp"

namespace restrap {

/// A partition's complete rows of one group and stratum, cluster by cluster.
struct PartitionCell {
  std::optional<std::string> group;
  std::vector<std::string> stratum{};
  std::vector<std::vector<double>> arguments{};
  std::vector<std::string> clusters{};
  std::vector<int64_t> cluster_starts{};
};

struct PartitionCells {
  std::string formula;
  std::vector<std::string> unmatched{};  ///< warnings of text that no row of this partition has
  std::vector<PartitionCell> cells{};
};

/// Reads one partition as ci would read a table, for each statistic. It may have no complete row.
std::vector<PartitionCells> read_partition(const Data& data, const Statistics& statistics,
                                           const Options& options);

}  // namespace restrap
