#pragma once

#include <optional>
#include <string>
#include <vector>

#include "restrap/options.hpp"
#include "restrap/record.hpp"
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

/// What the first partition, with all its columns, says of the rows.
struct Overview {
  bool is_in_time_order;
  std::optional<std::string> first_level;  ///< of the groups, if they are an ordered category
  std::optional<std::string> units;        ///< a column to take as clusters
  Record remarks;                          ///< only its notes and warnings
};

Overview look_over(const Data& data, const Statistics& statistics, const Options& options,
                   bool may_take_clusters);

/// Reads one partition as ci would read a table, for each statistic. It may have no complete row.
std::vector<PartitionCells> read_partition(const Data& data, const Statistics& statistics,
                                           const Options& options);

}  // namespace restrap
