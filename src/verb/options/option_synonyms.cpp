#include "restrap/internal/text.hpp"

#include <algorithm>
#include <array>

#include "base/support/text.hpp"

namespace restrap {

std::string our_name_for(std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kSynonyms = {{
      {"stat", "statistic func fun"},
      {"by", "group groups group-by groupby"},
      {"ref", "reference control baseline"},
      {"cluster", "subject unit"},
      {"level", "confidence-level confidence conf-level conf alpha"},
      {"null", "mu popmean value"},
      {"folds", "k n-splits cv"},
      {"metric", "scoring"},
      {"resamples", "r b reps replicates iterations nboot n-boot"},
      {"seed", "rng random-state"},
      {"threads", "j jobs n-jobs cores ncpus"},
  }};
  std::string dashed(word);
  std::ranges::replace_if(
      dashed, [](char c) { return c == '_' || c == '.'; }, '-');
  for (const auto& [ours, theirs] : kSynonyms) {
    for (const std::string_view each : split(theirs, ' ')) {
      if (same_ignoring_case(each, dashed)) return std::string(ours);
    }
  }
  return std::string(word);
}

}  // namespace restrap
