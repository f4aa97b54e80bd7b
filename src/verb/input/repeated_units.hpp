#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verb/input/layout.hpp"
#include "verb/input/table_clues.hpp"
#include "verb/options/job.hpp"

// Columns that say that some rows are of one subject, though no option does.
namespace restrap {

/// The rows of one group, and the table that they are in.
struct GroupRows {
  const TableClues& clues;
  const Layout& layout;
};

/// How the labels of a column lie among some groups.
struct Nesting {
  Nesting(std::span<const GroupRows> groups, std::string_view column);

  size_t units = 0;
  size_t fewest = SIZE_MAX;  ///< in a group
  size_t shared = 0;         ///< units that an earlier group has too
  bool repeats = false;      ///< within the groups, by enough to matter
};

/// What to do about repeated units where they lie within the groups.
struct UnitRule {
  size_t fewest_to_resample;  ///< in each group
  bool compares_groups;       ///< so that a unit in several of them matters too
};

inline constexpr UnitRule kUnitsOfGroups = {3, true};
inline constexpr UnitRule kUnitsOfModel = {6, false};
inline constexpr UnitRule kOnlyWarnOfUnits = {SIZE_MAX, false};

/// The column whose units are to be resampled as clusters, if there is one, with a note that says
/// so. Otherwise it warns of any column that repeats units.
std::optional<std::string> settle_repeated_units(std::span<const GroupRows> groups, UnitRule rule,
                                                 Job& job);

/// Warns of a column whose levels lie within the groups, and whose rows have like `values`.
void warn_of_nested_column(std::span<const GroupRows> groups, std::span<const Values> values,
                           Job& job);

/// The labels of one of the table's other columns.
const Labels* labels_of(const TableClues& clues, std::string_view column);

}  // namespace restrap
