#pragma once

#include <optional>

#include "procedure/hypotheses.hpp"
#include "restrap/record.hpp"
#include "verb/settings.hpp"

namespace restrap {

/// --fail-above and --fail-below.
class GateLimits {
 public:
  GateLimits(const Options& options, const Settings& settings, Effect effect);

  /// The verdict of the result's first interval; nothing if there are no limits.
  std::optional<Gate> judge(const Result& result, bool is_in_doubt) const;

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
