#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "kernel/members.hpp"
#include "scheme/labelling.hpp"
#include "scheme/scheme.hpp"

namespace restrap {

/// A batch of arrangements of a labelling: random ones, or the next in an enumeration. A statistic
/// reads them either as members or as labels, not both. Each thread needs its own copy.
class Arrangements {
 public:
  /// Without a key they are enumerated.
  Arrangements(const Labelling& labelling, const std::optional<Key>& key);

  void select(Batch batch);
  /// A batch of one: the labels as observed.
  void select_observed();
  size_t lanes() const { return batch_.lanes; }

  /// For each unit, the lanes in which it has this label.
  std::span<const Members> members(size_t group);
  void for_each(const std::function<void(size_t lane, std::span<const uint32_t> labels)>& visit);

 private:
  void draw_two_groups();
  void draw_subset(Randomness& random, size_t size, std::span<Members> units);

  const Labelling* labelling_;
  std::optional<Key> key_;
  std::vector<size_t> ones_;  ///< how many units of each stratum have label 1
  Batch batch_{};
  bool is_observed_ = false;
  bool has_members_ = false;
  std::optional<uint64_t> rank_held_;
  std::vector<uint32_t> labels_;
  std::vector<Members> members_;
  std::vector<uint32_t> probes_;
};

}  // namespace restrap
