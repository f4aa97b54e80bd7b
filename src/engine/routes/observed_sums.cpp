#include "engine/routes/observed_sums.hpp"

#include <algorithm>

#include "base/simd/reductions.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {
namespace {

constexpr size_t kTileRows = 1024;

std::vector<const SumLeaf*> sums_of_rows(const Part& part) {
  if (!part.design().has_only(kStrata | kCounts | kSubsamples | kRealWeights)) return {};
  return part.leaves_if_all<SumLeaf>();
}

template <class Visit>
void for_each_tile(Range rows, const Visit& visit) {
  for (size_t first = rows.begin; first < rows.end; first += kTileRows) {
    visit(Range{first, std::min(rows.end, first + kTileRows)});
  }
}

double counted_total(const Design& design, Range rows, std::span<const double> values) {
  if (design.counts.empty()) return total(values);
  return dot(values, rows.of(std::span<const double>(design.counts)));
}

// Sums are taken about the row with the largest count, so that equal values give exactly 0.
void add_covariances(std::span<const SumLeaf* const> leaves, const Design& design, Range stratum,
                     std::span<double> covariances) {
  const double n = design.independent_units(stratum);
  if (n <= 1) return;
  size_t typical = stratum.begin;
  for (size_t row = stratum.begin; !design.counts.empty() && row < stratum.end; ++row) {
    if (design.counts[row] > design.counts[typical]) typical = row;
  }
  std::vector<double> centres(leaves.size());
  for (size_t a = 0; a < leaves.size(); ++a) {
    summand_values(leaves[a]->summand(), typical, 1, {&centres[a], 1});
  }
  const size_t width = std::min(kTileRows, stratum.size());
  std::vector<double> tiles((leaves.size() + 1) * width);
  std::vector<double> sums(leaves.size());
  std::vector<double> products(covariances.size());
  for_each_tile(stratum, [&](Range rows) {
    const auto tile = [&](size_t leaf) { return std::span(&tiles[leaf * width], rows.size()); };
    for (size_t a = 0; a < leaves.size(); ++a) {
      if (leaves[a]->summand().empty()) continue;
      std::span<double> counted = tile(a);
      summand_values(leaves[a]->summand(), rows.begin, 1, counted);
      for (const double centre = centres[a]; double& value : counted) value -= centre;
      if (!design.counts.empty()) {
        counted = tile(leaves.size());
        apply(Op::multiply, tile(a).data(), design.counts.data() + rows.begin, counted.data(),
              rows.size());
      }
      sums[a] += total(counted);
      for (size_t b = 0; b <= a; ++b) products[pair_index(a, b)] += dot(counted, tile(b));
    }
  });
  for (size_t a = 0; a < leaves.size(); ++a) {
    for (size_t b = 0; b <= a; ++b) {
      covariances[pair_index(a, b)] +=
          (n * products[pair_index(a, b)] - sums[a] * sums[b]) / (n - 1);
    }
  }
}

}  // namespace

bool observe_sums(const Part& part, size_t index, Evaluator& evaluator) {
  const auto leaves = sums_of_rows(part);
  if (leaves.empty()) return false;
  const Design& design = part.design();
  std::array<double, kTileRows> tile;
  for (size_t a = 0; a < leaves.size(); ++a) {
    double& sum = evaluator.leaf(index, a)[0] = 0;
    for_each_tile({0, design.rows}, [&](Range rows) {
      const std::span values(tile.data(), rows.size());
      summand_values(leaves[a]->summand(), rows.begin, 1, values);
      sum += counted_total(design, rows, values);
    });
  }
  if (!evaluator.has_errors()) return true;
  std::vector<double> covariances(pair_index(leaves.size(), 0));
  for (const Range stratum : design.strata) add_covariances(leaves, design, stratum, covariances);
  for (size_t a = 0; a < leaves.size(); ++a) {
    for (size_t b = 0; b <= a; ++b)
      evaluator.covariance(index, a, b)[0] = covariances[pair_index(a, b)];
  }
  return true;
}

bool add_influence_of_sums(const Part& part, size_t index, const Evaluator& evaluator,
                           std::span<double> influence) {
  const auto leaves = sums_of_rows(part);
  std::array<double, kTileRows> tile;
  for_each_tile({0, leaves.empty() ? 0 : influence.size()}, [&](Range rows) {
    const std::span values(tile.data(), rows.size());
    for (size_t a = 0; a < leaves.size(); ++a) {
      summand_values(leaves[a]->summand(), rows.begin, 1, values);
      mix(1, rows.of(influence), evaluator.slope(index, a)[0], values, 0);
    }
  });
  return !leaves.empty();
}

}  // namespace restrap
