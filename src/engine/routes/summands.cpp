#include "engine/routes/summands.hpp"

#include <algorithm>

#include "base/simd/arithmetic.hpp"

namespace restrap {

Summands::Summands(std::span<const SumLeaf* const> leaves, const Design& design, bool errors) {
  for (const SumLeaf* leaf : leaves) {
    if (design.clustered()) {
      of_leaf_.emplace_back(
          place_of({cluster_totals_.emplace_back(leaf->unit_totals(design)).data()}));
    } else if (leaf->summand().empty()) {
      of_leaf_.emplace_back();
    } else {
      of_leaf_.emplace_back(place_of(leaf->summand()));
    }
  }
  for (size_t a = 0; errors && a < leaves.size(); ++a) {
    for (size_t b = 0; b <= a; ++b) {
      of_pair_.push_back(0);
      if (!of_leaf_[a] || !of_leaf_[b]) continue;
      Summand product = summands_[*of_leaf_[a]];
      const Summand& other = summands_[*of_leaf_[b]];
      product.insert(product.end(), other.begin(), other.end());
      of_pair_.back() = place_of(product);
    }
  }
}

size_t Summands::place_of(const Summand& summand) {
  const auto found = std::ranges::find_if(
      summands_, [&](const Summand& known) { return std::ranges::is_permutation(known, summand); });
  const size_t place = found - summands_.begin();
  if (found == summands_.end()) summands_.push_back(summand);
  return place;
}

void Summands::add_stratum(std::span<const LaneValues> sums, double units, bool is_first,
                           size_t part, Evaluator& evaluator) const {
  for (size_t a = 0; a < of_leaf_.size(); ++a) {
    LaneValues& leaf = evaluator.leaf(part, a);
    if (!of_leaf_[a]) {
      leaf.fill(is_first ? units : leaf[0] + units);
      continue;
    }
    const LaneValues& sum = sums[*of_leaf_[a]];
    if (is_first) {
      leaf = sum;
    } else {
      std::ranges::transform(leaf, sum, leaf.begin(), std::plus());
    }
    for (size_t b = 0; !of_pair_.empty() && b <= a; ++b) {
      if (!of_leaf_[b]) continue;
      LaneValues& covariance = evaluator.covariance(part, a, b);
      if (is_first) covariance.fill(0);
      if (units < 2) continue;
      add_covariance_of_sums(sum, sums[*of_leaf_[b]], sums[of_pair_[pair_index(a, b)]], units,
                             covariance);
    }
  }
}

}  // namespace restrap
