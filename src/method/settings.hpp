#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "method/policy/facts.hpp"

// The options, checked and with their defaults filled in. It is all that a method sees of them.
namespace restrap {

/// Those that every verb shares.
struct Settings {
  Confidence confidence;
  std::vector<std::string> intervals;
  bool wants_all;         ///< so that a method that does not apply is skipped, not refused
  bool always_resamples;  ///< a test that needs no interval has no need to
  size_t resamples;
  uint64_t seed;
  bool seed_is_stated;
  bool keeps_replicates;
  bool drops_missing;
  bool wants_gpu;
  unsigned threads = 0;  ///< 0 for all
  Scheme scheme{};       ///< blocks have the stated length, or else 1
  bool block_kind_is_stated = false;
  bool block_length_is_stated = false;

  bool asks_for(std::string_view interval) const {
    return std::ranges::find(intervals, interval) != intervals.end();
  }
  bool needs_block_length() const { return scheme.blocks && !block_length_is_stated; }
  /// The kind of blocks that auto takes.
  Blocks::Kind kind_for_auto() const {
    return block_kind_is_stated ? scheme.blocks->kind : Blocks::Kind::circular;
  }
};

/// Those of compare, test and features.
struct TestSettings {
  Alternative alternative = Alternative::two_sided;
  bool doubled = false;
  TestStat stat = TestStat::studentized;
  TestWishes wishes{};
};

}  // namespace restrap
