#include "data/table/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/support/text.hpp"

namespace restrap {
namespace {

// More levels than this were made by a program, whose identifiers may differ in case alone.
constexpr size_t kMostTypedLevels = 1000;
constexpr size_t kLongestGenotype = 4;

std::string spelling_key(std::string_view label) {
  std::string key = folded(label);
  const size_t last = key.find_last_not_of('0');
  const bool is_whole_number = key.find_first_not_of("-0123456789") == last;
  if (last != std::string::npos && last > 0 && key[last] == '.' &&
      (is_whole_number || last + 1 == key.size())) {
    key.resize(last);
  }
  return key;
}

}  // namespace

std::string merge_spellings(Labels& labels) {
  if (labels.levels.size() > kMostTypedLevels) return "";
  std::unordered_map<std::string, uint32_t> codes;
  std::vector<uint32_t> merged;
  for (const std::string& level : labels.levels) {
    merged.push_back(codes.try_emplace(spelling_key(level), codes.size()).first->second);
  }
  // In a column of AA, Aa and aa, case is all that there is to say.
  const bool case_matters = codes.size() == 1 && labels.levels[0].size() <= kLongestGenotype;
  if (codes.size() == merged.size() || case_matters) return "";

  std::vector<size_t> counts(merged.size());
  for (uint32_t& code : labels.codes) {
    if (code == Labels::kMissing) continue;
    ++counts[code];
    code = merged[code];
  }
  std::vector<std::string> levels(codes.size());
  std::vector<size_t> most(codes.size());
  for (size_t old = 0; old < merged.size(); ++old) {
    if (counts[old] <= most[merged[old]]) continue;
    most[merged[old]] = counts[old];
    levels[merged[old]] = labels.levels[old];
  }
  std::vector<std::string> changes;
  for (size_t old = 0; old < merged.size(); ++old) {
    if (labels.levels[old] == levels[merged[old]]) continue;
    changes.push_back(
        fmt::format("{} into {}", in_quotes(labels.levels[old]), in_quotes(levels[merged[old]])));
  }
  labels.levels = std::move(levels);
  return listed(changes, 6);
}

}  // namespace restrap
