#include "verb/options/compare_settings.hpp"

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/input/reference.hpp"

namespace restrap {
namespace {

const std::vector<std::string> kEffects = {"difference", "ratio", "percent", "hedges-g",
                                           "cliffs-delta"};

}  // namespace

CompareSettings::CompareSettings(const Options& options, const Settings& settings)
    : effect(enum_of<Effect>("effect", options.effect, kEffects)),
      effect_name(kEffects[static_cast<size_t>(effect)]),
      test(test_settings_of(options, settings)),
      null(options.null.value_or(effect == Effect::ratio ? 1 : 0)),
      null_is_no_effect(null == (effect == Effect::ratio ? 1 : 0)),
      gate(options, settings, effect) {
  if (!options.paired.empty() && !options.counts.empty()) {
    fail(
        "⟦paired⟧ cannot be combined with ⟦counts⟧. With a row for each kind of pair, use: restrap "
        "test ⟦stat='mean(after - before)'⟧ ⟦counts⟧.");
  }
}

size_t CompareSettings::reference_among(std::span<const std::string> labels,
                                        const std::string& named,
                                        const std::optional<std::string>& first_level) const {
  const Reference reference = find_reference(labels, named, first_level);
  if (!gate.is_set() || !reference.is_arbitrary) return reference.place;
  fail(
      "A gate needs to know which group is the reference, and the labels do not say: {}. Name it "
      "with ⟦ref⟧.",
      listed(labels));
}

void CompareSettings::check(const Definition& definition) const {
  const Traits& traits = definition.core().traits();
  if (effect >= Effect::hedges_g && !traits.is_mean()) {
    fail(
        "⟦effect={}⟧ compares the values of one column. Name it with ⟦stat='mean(COLUMN)'⟧, not "
        "{}.",
        effect_name, printable(definition.formula()));
  }
  if (test.stat == TestStat::rank && !(traits.is_centre() && traits.columns == 1 &&
                                       (!is_ratio(effect) || definition.units().offset == 0))) {
    fail("⟦test-stat=rank⟧ compares the centres of one column, so it cannot test {}.",
         printable(definition.formula()));
  }
}

}  // namespace restrap
