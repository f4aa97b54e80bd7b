#pragma once

#include <optional>

#include "method/permutation/hypotheses.hpp"
#include "restrap/record.hpp"
#include "verb/options/settings.hpp"

namespace restrap {

/// --fail-above and --fail-below.
class GateLimits {
 public:
  GateLimits(const Options& options, const Settings& settings, Effect effect);

  bool is_set() const { return below_ || above_; }
  /// The verdict that the interval of every reading of the data gives; nothing if there are no
  /// limits. `reference` is that group's estimate.
  std::optional<Gate> judge(double reference, std::span<const ValueRange> readings) const;

 private:
  struct Bound {
    double value;
    bool is_percentage;
  };

  std::optional<Bound> read(std::string_view option, std::string_view text) const;
  double in_effect_units(const std::optional<Bound>& bound, double reference) const;

  Effect effect_;
  std::optional<Bound> below_;
  std::optional<Bound> above_;
};

}  // namespace restrap
