#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace restrap {

/// The group, or level of a category, that the others are measured against.
struct Reference {
  size_t place;
  bool is_arbitrary = false;  ///< nothing but the order of the labels chose it
};

/// The label that is `named`, or else the `first_level` of an ordered category, a word such as
/// control, the smallest number, or the first in natural order. Their own order never matters.
Reference find_reference(std::span<const std::string> labels, const std::string& named,
                         const std::optional<std::string>& first_level = {});

/// The --ref of a model: COLUMN=LEVEL for each of some categories, separated by commas.
class NamedReferences {
 public:
  explicit NamedReferences(std::string_view text);

  /// Empty unless one is named for this category. A level alone is for any category that has it.
  std::string level_of(const std::string& category, std::span<const std::string> levels);
  void check_all_were_used() const;

 private:
  struct Entry {
    std::string category;
    std::string level;
    bool is_used = false;
  };

  std::vector<Entry> entries_;
  std::vector<std::string> categories_;
};

}  // namespace restrap
