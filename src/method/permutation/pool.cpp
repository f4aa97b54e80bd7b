#include "method/permutation/pool.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/simd/sort.hpp"
#include "engine/routes/observed.hpp"
#include "inference/distribution.hpp"
#include "method/permutation/scores.hpp"
#include "statistic/leaves/quantile_leaf.hpp"
#include "statistic/reshape.hpp"

namespace restrap {

Pool::Pool(std::span<const Arm> arms) : units(arms.size()) {
  std::vector<Sample> expanded;
  std::vector<std::tuple<uint32_t, uint32_t, size_t>> pieces;
  for (uint32_t group = 0; group < arms.size(); ++group) {
    expanded.push_back(expand_counts(arms[group].sample));
    units[group] = expanded.back().design.units();
    for (size_t own = 0; own < arms[group].strata.size(); ++own) {
      pieces.emplace_back(arms[group].strata[own], group, own);
    }
  }
  std::ranges::sort(pieces);

  std::vector<std::vector<double>> columns(expanded[0].columns.size());
  std::vector<Range> clusters;
  std::vector<uint32_t>& labels = permutations.labels;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const auto [stratum, group, own] = pieces[i];
    if (i == 0 || stratum != std::get<0>(pieces[i - 1]))
      permutations.strata.push_back({labels.size(), 0});
    const Design& design = expanded[group].design;
    const Range piece = design.strata[own];
    labels.insert(labels.end(), piece.size(), group);
    permutations.strata.back().end = labels.size();
    for (size_t unit = piece.begin; design.clustered() && unit < piece.end; ++unit) {
      const size_t first = clusters.empty() ? 0 : clusters.back().end;
      clusters.push_back({first, first + design.clusters[unit].size()});
    }
    for (size_t column = 0; column < columns.size(); ++column) {
      const double* values = expanded[group].columns[column].data();
      columns[column].insert(columns[column].end(), values + design.rows_of(piece.begin).begin,
                             values + design.rows_of(piece.end - 1).end);
    }
  }
  permutations.groups = arms.size();
  sample.design = Design(columns[0].size());
  sample.design.strata = {{0, labels.size()}};
  sample.design.clusters = std::move(clusters);
  for (auto& column : columns) sample.columns.emplace_back(std::move(column));
}

void Pool::sort_if_large() {
  if (sample.design.rows < kRowsBeyondTheCache || sample.design.clustered()) return;
  std::vector<Row> order;
  for (const Range stratum : permutations.strata) {
    for (const Row place :
         sorting_order(stratum.of(std::span<const double>(sample.columns.back()))))
      order.push_back(stratum.begin + place);
  }
  for (Values& column : sample.columns) column = column.at_rows(order);
  for (Row& row : order) row = permutations.labels[row];
  permutations.labels = std::move(order);
}

std::vector<uint32_t> Pool::label_of_each_row() const {
  std::vector<uint32_t> labels;
  for (size_t unit = 0; unit < permutations.labels.size(); ++unit) {
    labels.resize(sample.design.rows_of(unit).end, permutations.labels[unit]);
  }
  return labels;
}

std::vector<Range> Pool::rows_of_each_stratum() const {
  std::vector<Range> rows;
  for (const Range stratum : permutations.strata) rows.push_back(sample.design.rows_of(stratum));
  return rows;
}

GroupStatistics::GroupStatistics(const Definition& definition, Sample pooled,
                                 std::span<const size_t> units, bool errors, Progress& progress)
    : plan_(std::make_shared<const Plan>(std::vector{std::move(pooled)}, [&](Parts& parts) {
        return definition.build(parts[0]);
      })) {
  for (const size_t size : units) groups_.emplace_back(*plan_, size, errors, progress);
}

double GroupStatistics::nanoseconds() const {
  return groups_[0].nanoseconds() * static_cast<double>(groups_.size());
}

// Sums are exact for typed decimals, but order statistics keep the rounding of their doubles.
double GroupStatistics::rounding(Progress& progress) const {
  const Part& part = plan_->parts()[0];
  if (plan_->kind() != Leaf::Kind::stepwise) return 0;
  const Evaluator observed = evaluate_observed(*plan_, false, progress);
  double moved = 0;
  for (size_t leaf = 0; leaf < part.size(); ++leaf) {
    if (dynamic_cast<const QuantileLeaf*>(&part.leaf(leaf)) == nullptr) continue;
    Evaluator nudged = observed;
    nudged.leaf(0, leaf)[0] *= 1 + 2 * kEpsilon;
    nudged.run(1);
    const double change = std::abs(nudged.deviations()[0] - observed.deviations()[0]);
    moved += std::isfinite(change) ? change : 0;
  }
  return moved;
}

void centre_each_group(const Definition& definition, std::span<const uint32_t> labels,
                       Sample& sample) {
  Scores scores = typed_scores(sample.columns[0]);
  move_near_zero(scores);
  std::vector<std::vector<double>> groups(*std::ranges::max_element(labels) + 1);
  for (size_t row = 0; row < labels.size(); ++row)
    groups[labels[row]].push_back(scores.values[row]);
  std::vector<double> centres;
  for (auto& values : groups) {
    centres.push_back(definition.traits().smoothness == Traits::Smoothness::smooth
                          ? moments_of(values).mean
                          : Distribution(std::move(values)).quantile(0.5));
  }
  for (size_t row = 0; row < labels.size(); ++row) {
    scores.values[row] = (scores.values[row] - centres[labels[row]]) / scores.factor;
  }
  sample.columns[0] = std::move(scores.values);
}

}  // namespace restrap
