#include "method/regression/coefficient_designs.hpp"

#include <algorithm>

#include "base/simd/arithmetic.hpp"
#include "base/simd/reductions.hpp"
#include "inference/serial.hpp"
#include "statistic/aggregate.hpp"

namespace restrap {
namespace {

// The response goes along, since a file sorted by it says nothing of time.
std::shared_ptr<const Plan> mean_of_units(const Vector& influence, const Design& design,
                                          const Response& response) {
  Vector of_rows(design.rows);
  for (size_t unit = 0; unit < influence.size(); ++unit)
    of_rows[design.rows_of(unit).begin] = influence[unit];
  Sample sample{{std::move(of_rows)}, design};
  if (!design.clustered()) sample.columns.emplace_back(std::span(response.values));
  return std::make_shared<const Plan>(std::vector{std::move(sample)}, [](Parts& parts) {
    return aggregates::mean(parts[0], {parts[0].variable(0), parts[0].variable(0), 0});
  });
}

}  // namespace

CoefficientDesigns::CoefficientDesigns(const Regression& regression, const Response& response,
                                       const ListingOf& listing, bool may_take_blocks, Run& run)
    : stated(regression.design()) {
  const Settings& settings = run.settings;
  const bool needs_length = settings.needs_block_length();
  const bool may_depend =
      listing && !stated.scheme.blocks && !stated.clustered() && stated.counts.empty();
  if (!needs_length && !may_depend) return;
  std::vector<Vector> influences = regression.influences(stated, regression.whole());
  const auto mean_of = [&](const Vector& influence) {
    return mean_of_units(influence, regression.design(), response);
  };
  // Influences add up to 0, so those of one stratum can be looked at as they are. Few go further.
  for (size_t j = 0; may_depend && j < influences.size(); ++j) {
    Vector& influence = influences[j];
    mix(shrinking_power(largest_distance(influence, 0)), influence, 0, {}, influence.size());
    if (stated.strata.size() == 1 && find_dependence(influence, kAsExpected) <= pattern.dependence)
      continue;
    Pattern found = find_pattern(*mean_of(influence), listing, false, run.progress);
    if (found.dependence <= pattern.dependence) continue;
    pattern = std::move(found);
    patterned = j;
  }
  const auto with_longest_blocks = [&](Blocks::Kind kind, double times) {
    Design design = stated;
    design.scheme.blocks = Blocks{kind, 1};
    for (const Vector& influence : influences) {
      const Blocks own = fitted_blocks(*mean_of(influence), kind, times, run.progress)[0];
      design.scheme.blocks->length = std::max(design.scheme.blocks->length, own.length);
    }
    return design;
  };
  if (needs_length) stated = with_longest_blocks(settings.scheme.blocks->kind, 1);
  if (may_take_blocks && settings.asks_for("auto") && (needs_length || pattern.is_series)) {
    for_auto = with_longest_blocks(settings.kind_for_auto(), 2);
  }
}

}  // namespace restrap
