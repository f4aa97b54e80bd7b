#pragma once

#include <map>
#include <string>
#include <vector>

#include "method/policy/comparison.hpp"
#include "verb/input/study.hpp"

// From two groups of a table's rows to the comparison that their design calls for.
namespace restrap {

/// One group of a comparison, and where it came from.
struct Side {
  std::string label;
  const Study* study;
  const Definition* definition;
  Group group;
  const DesignColumns* design = &study->design_columns();

  /// The same rows under another design, which must outlive it.
  Side under(const DesignColumns& other) const {
    return {label, study, definition, rearranged(group, other), &other};
  }
};

/// Numbers strata alike in every group, by their labels.
class StratumNumbers {
 public:
  Arm arm_of(const Side& side);

 private:
  std::map<std::vector<std::string_view>, uint32_t> numbers_;
};

struct Matched {
  Comparison comparison;
  std::array<std::vector<Row>, 2> rows;  ///< of each arm in its table; empty if they are all of it

  /// Where one part of the comparison's plan has its rows in the table.
  Layout layout_of_part(size_t part, const Plan& plan) const;
};

/// Matches pairs, finds shared clusters, and weights the groups to the same shares of the strata.
/// It warns of the rows that have no partner, and of the strata that lack a group.
Matched match(const Side& reference, const Side& other, Job& job);

/// The groups as arms whose strata are the ids that all of them have, to permute within each id.
std::vector<Arm> complete_blocks(std::span<const Side> sides, const std::string& id_column);

}  // namespace restrap
