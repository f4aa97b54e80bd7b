#include "engine/partition_sums.hpp"

#include <algorithm>
#include <map>

#include "base/simd/reductions.hpp"
#include "design/schemes/lane_bootstrap.hpp"
#include "design/schemes/partition_draws.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

Design example_design(const Part& part, bool clustered) {
  Design design(part.design().rows);
  if (clustered) design.clusters = {{0, design.rows}};
  design.strata = {{0, 1}};
  return design;
}

// Turns summands of the example rows into the same summands of other rows.
class Rebinder {
 public:
  Rebinder(const Part& part, size_t arguments, std::span<const Values> columns, size_t mask)
      : part_(part), arguments_(arguments), columns_(columns), mask_(mask) {}

  void pair(const double* example, const Values& own) { bound_[example] = own; }

  Summand operator()(Summand summand) {
    for (const double*& factor : summand) {
      if (!bound_.contains(factor)) pair(factor, like(factor));
      factor = bound_[factor].data();
    }
    return summand;
  }

 private:
  Values like(const double* example) const {
    for (size_t column = 0; column < part_.sample().columns.size(); ++column) {
      const Variable& variable = part_.variable(column);
      if (column >= arguments_ && example == variable.values().data())
        return std::vector(columns_[0].size(), column - arguments_ == mask_ ? 1.0 : 0.0);
      for (const Scaled* form : {&variable.centred(), &variable.scaled()}) {
        if (example != form->values.data()) continue;
        std::vector<double> scaled(columns_[column].begin(), columns_[column].end());
        const double centre = form->centre();
        for (double& value : scaled) value = (value - centre) * form->divisor;
        return scaled;
      }
    }
    fail("This statistic needs all its rows in one place.");
  }

  const Part& part_;
  size_t arguments_;
  std::span<const Values> columns_;
  size_t mask_;
  std::map<const double*, Values> bound_;
};

}  // namespace

PartitionSums::PartitionSums(const Part& part, size_t arguments, bool clustered)
    : part_(part),
      arguments_(arguments),
      clustered_(clustered),
      summands_(part.leaves_if_all<SumLeaf>(), example_design(part, clustered), true) {}

std::vector<double> PartitionSums::cluster_totals(std::span<const Values> arguments, size_t mask,
                                                  const Design& clusters) const {
  Rebinder rebind(part_, arguments_, arguments, mask);
  std::vector<double> all;
  for (const SumLeaf* leaf : part_.leaves_if_all<SumLeaf>()) {
    const std::vector<double> totals = SumLeaf(rebind(leaf->summand())).unit_totals(clusters);
    all.insert(all.end(), totals.begin(), totals.end());
  }
  return all;
}

SumRows PartitionSums::resample(std::span<const Values> columns, const PartitionPlace& place,
                                size_t resamples) const {
  Rebinder rebind(part_, arguments_, columns, 0);
  for (size_t leaf = 0; clustered_ && leaf < part_.size(); ++leaf)
    rebind.pair(summands_.summands()[leaf][0], columns[leaf]);
  std::vector<Summand> summands;
  for (const Summand& summand : summands_.summands()) summands.push_back(rebind(summand));

  const size_t units = columns[0].size();
  const size_t length = resamples + 1;
  SumRows rows(summands.size() * length);
  for (size_t i = 0; i < summands.size(); ++i)
    rows[i * length + resamples] = total(SumLeaf(summands[i]).unit_totals(Design(units)));

  const LaneBootstrap bootstrap(units, place.key.child(place.partition));
  LaneBootstrap::Scratch scratch;
  std::vector<LaneValues> sums;
  for (size_t first = 0; first < resamples && !summands.empty(); first += kLanes) {
    const size_t batch = first / kLanes;
    sums.assign(summands.size(), {});
    bootstrap.draw(batch, partition_draws(place.starts, place.partition, place.key, batch), scratch,
                   [&](size_t unit, std::span<const LaneCounts> counts) {
                     add_weighted_sums(counts, unit, summands, sums);
                   });
    for (size_t i = 0; i < summands.size(); ++i)
      std::copy_n(sums[i].begin(), std::min(kLanes, resamples - first), &rows[i * length + first]);
  }
  return rows;
}

}  // namespace restrap
