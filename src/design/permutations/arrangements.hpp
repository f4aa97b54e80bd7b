#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/simd/members.hpp"
#include "design/permutations/permutation_scheme.hpp"
#include "design/schemes/draws.hpp"

namespace restrap {

struct LabelDraws;

/// The summands that a statistic sums over each group from `first_group` on.
struct GroupSummands {
  std::vector<Summand> summands;
  size_t first_group = 0;
};

/// A batch of arrangements of a permutation scheme: random ones, or the next in an enumeration. A
/// statistic reads them either as members and sums or as labels, not both. Each thread needs its
/// own copy.
class Arrangements {
 public:
  /// Without a key they are enumerated.
  Arrangements(const PermutationScheme& permutations, const std::optional<Key>& key);

  /// `sums`, if they are known already, are those of its GroupSummands, by group and then summand.
  void select(Batch batch, std::span<const LaneValues> sums = {});
  /// A batch of one: the labels as observed.
  void select_observed();
  size_t lanes() const { return batch_.lanes; }

  /// For each unit, the lanes in which it has this label.
  std::span<const Members> members(size_t group);
  /// Each summand's sum over the group, which lasts until the next call.
  std::span<const LaneValues> sums(size_t group, std::span<const Summand> summands);
  void for_each(const std::function<void(size_t lane, std::span<const uint32_t> labels)>& visit);
  /// The same with `values[label]` for each label, which saves looking them up.
  void for_each_of(std::span<const double> values,
                   const std::function<void(size_t lane, std::span<const double>)>& visit);

 private:
  const PermutationScheme* permutations_;
  std::optional<Key> key_;
  std::shared_ptr<const LabelDraws> draws_;
  Batch batch_{};
  bool is_observed_ = false;
  bool has_members_ = false;
  std::optional<uint64_t> rank_held_;
  std::vector<uint32_t> labels_;
  std::vector<double> values_;
  std::vector<Members> members_;
  std::span<const LaneValues> known_sums_;
  std::vector<LaneValues> sums_;
};

}  // namespace restrap
