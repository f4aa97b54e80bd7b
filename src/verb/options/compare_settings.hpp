#pragma once

#include "verb/options/gate.hpp"
#include "verb/options/settings.hpp"

namespace restrap {

/// The options of compare, checked.
struct CompareSettings {
  CompareSettings(const Options& options, const Settings& settings);

  Effect effect;
  std::string effect_name;
  TestSettings test;
  double null;
  bool null_is_no_effect;
  GateLimits gate;

  /// As `find_reference`, but a gate refuses to guess.
  size_t reference_among(std::span<const std::string> labels, const std::string& named,
                         const std::optional<std::string>& first_level) const;
  /// Refuses a statistic that the effect or the test statistic does not suit.
  void check(const Definition& definition) const;
};

}  // namespace restrap
