#include "verb/options/gate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

std::string_view Gate::outcome_name() const {
  return std::array{"passed", "undecided", "tripped"}[static_cast<size_t>(outcome)];
}

GateLimits::GateLimits(const Options& options, const Settings& settings, Effect effect)
    : effect_(effect),
      below_(read("fail-below", options.fail_below)),
      above_(read("fail-above", options.fail_above)) {
  if (!is_set()) return;
  if (settings.intervals.empty())
    fail("A gate needs an interval, so it cannot be combined with ⟦interval=none⟧.");
  if (settings.confidence.alternative != Alternative::two_sided) {
    fail(
        "A gate needs both ends of the interval, one to trip and one to pass. Leave out "
        "⟦alternative⟧.");
  }
}

std::optional<GateLimits::Bound> GateLimits::read(std::string_view option,
                                                  std::string_view text) const {
  if (text.empty()) return std::nullopt;
  const bool is_percentage = text.ends_with('%');
  const double value =
      parse_cell(trimmed(text.substr(0, text.size() - (is_percentage ? 1 : 0)))).value_or(kNaN);
  if (std::isnan(value))
    fail("⟦{}⟧ must be a number, or a percentage such as 2%, not {}.", option, in_quotes(text));
  if (is_percentage && effect_ > Effect::percent)
    fail("⟦{}⟧ cannot be a percentage for an effect that has no units.", option);
  return Bound{value, is_percentage};
}

double GateLimits::in_effect_units(const std::optional<Bound>& bound, double reference) const {
  if (!bound) return kNaN;
  if (!bound->is_percentage || effect_ == Effect::percent) return bound->value;
  return effect_ == Effect::ratio ? 1 + bound->value / 100
                                  : bound->value / 100 * std::abs(reference);
}

std::optional<Gate> GateLimits::judge(double reference,
                                      std::span<const ValueRange> readings) const {
  if (!is_set()) return std::nullopt;
  Gate gate{Gate::Outcome::undecided, in_effect_units(below_, reference),
            in_effect_units(above_, reference)};
  if (gate.below > gate.above) {
    fail("⟦fail-below⟧ ({:.6g}) is above ⟦fail-above⟧ ({:.6g}), so nothing could pass.", gate.below,
         gate.above);
  }
  const auto in_all = [&](const auto& holds) { return std::ranges::all_of(readings, holds); };
  if (in_all([&](ValueRange ends) { return ends.lowest > gate.above; }) ||
      in_all([&](ValueRange ends) { return ends.highest < gate.below; })) {
    gate.outcome = Gate::Outcome::tripped;
  } else if (in_all([&](ValueRange ends) {
               return (!above_ || ends.highest <= gate.above) &&
                      (!below_ || ends.lowest >= gate.below);
             })) {
    gate.outcome = Gate::Outcome::passed;
  }
  return gate;
}

}  // namespace restrap
