#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "restrap/internal/values.hpp"
#include "restrap/options.hpp"
#include "restrap/record.hpp"
#include "restrap/statistic.hpp"

// ci and compare of a table whose partitions lie apart. The caller does the scheduling.
#pragma GCC visibility push(default)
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

/// Whether a column of that name holds subjects or the like.
bool names_unit(std::string_view name);

/// From the two groups' observations in each stratum, the weight of one observation. Each group's
/// shares are then in proportion to n₁n₂/(n₁ + n₂), and its weights average 1. Empty if all are 1.
using ByGroup = std::array<double, 2>;
std::vector<ByGroup> stratum_weights(std::span<const ByGroup> sizes);

/// What a statistic needs from partitions.
struct PartitionNeeds {
  std::optional<std::vector<std::string>> columns;  ///< unknown for a bare name such as mean
  std::vector<double> quantiles;                    ///< empty for a formula of sums
  bool depends_on_size = false;
};

/// Which result is meant.
struct PartitionedSubject {
  std::string statistic;
  std::string formula;
  std::vector<std::optional<std::string>> groups;  ///< one, or the reference and the other
  size_t level;                                    ///< names its random streams
  std::vector<size_t> rows;                        ///< of each group
  /// Some consecutive rows of each group, which stand for it in the checks. None with clusters.
  std::vector<std::vector<Values>> runs;
  std::function<bool()> is_in_time_order;
};

struct StratumSums {
  size_t units;
  std::span<const double> rows;   ///< laid out as SumRows
  std::array<double, 2> weights;  ///< of the reference's rows, and of the other group's
};

/// The sums that one result's statistic needs from a partition.
class PartitionSummer {
 public:
  /// `examples` holds a few rows of each group, with the extremes of each argument.
  static std::unique_ptr<PartitionSummer> make(const std::string& statistic, int effect,
                                               const std::vector<std::vector<Values>>& examples,
                                               bool clustered);
  virtual ~PartitionSummer() = default;

  virtual size_t leaves() const = 0;
  virtual size_t sums_of_resample() const = 0;
  /// Each leaf's total in each cluster of one group's rows, which `starts` cut into clusters.
  virtual std::vector<double> cluster_totals(const std::vector<Values>& columns, size_t group,
                                             std::span<const int64_t> starts) const = 0;
  /// This partition's share of each resample. `starts` has the first unit of each partition, and
  /// `branch` names the stratum's random streams.
  virtual std::vector<double> resample(size_t part, const std::vector<Values>& columns,
                                       std::span<const int64_t> starts, size_t partition,
                                       uint64_t seed, std::span<const uint64_t> branch,
                                       size_t resamples) const = 0;
};

/// One stratum's distinct values, and how many there are of each.
using CountedValues = std::array<Values, 2>;

/// The verb, from what the partitions have returned.
class PartitionedVerb {
 public:
  /// Refuses the options that need all the rows in one place.
  static std::unique_ptr<PartitionedVerb> make(std::string_view verb, Options options);
  virtual ~PartitionedVerb() = default;

  /// As far as it is filled. The caller may add notes and warnings.
  virtual Record& record() = 0;
  virtual int effect_number() const = 0;
  /// The place of the reference among the groups' labels.
  virtual size_t reference(const std::vector<std::string>& labels,
                           const std::optional<std::string>& first_level) const = 0;
  virtual PartitionNeeds needs(const std::string& statistic) const = 0;
  /// From the merged sums of each stratum of each part.
  virtual void add_sums(const PartitionedSubject& subject, const PartitionSummer& summer,
                        const std::vector<std::vector<StratumSums>>& parts) = 0;
  /// From each group's strata. Two groups list the same ones in one order, unless the statistic
  /// depends on their size.
  virtual void add_counted(const PartitionedSubject& subject,
                           const std::vector<std::vector<CountedValues>>& groups) = 0;
  virtual Record finish() = 0;
};

}  // namespace restrap
#pragma GCC visibility pop
