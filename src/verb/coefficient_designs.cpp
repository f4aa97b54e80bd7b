#include "verb/coefficient_designs.hpp"

#include <algorithm>

#include "statistic/aggregate.hpp"

namespace restrap {
namespace {

// The response goes along, since a file sorted by it says nothing of time.
std::shared_ptr<const Plan> mean_of_units(const Vector& influence, const RegressionTask& task) {
  const Design& design = task.regression.design();
  Vector of_rows(design.rows);
  for (size_t unit = 0; unit < influence.size(); ++unit)
    of_rows[design.rows_of(unit).begin] = influence[unit];
  Sample sample{{std::move(of_rows)}, design};
  if (!design.clustered()) sample.columns.emplace_back(std::span(task.response.values));
  return std::make_shared<const Plan>(std::vector{std::move(sample)}, [](Parts& parts) {
    return aggregates::mean(parts[0], {parts[0].variable(0), parts[0].variable(0), 0});
  });
}

}  // namespace

CoefficientDesigns::CoefficientDesigns(const RegressionTask& task, Job& job)
    : stated(task.regression.design()) {
  const Settings& settings = job.settings;
  const Draw observed(stated);
  const auto influences = task.regression.influences(observed, task.regression.refit(observed));
  for (const Vector& influence : influences) {
    plan = mean_of_units(influence, task);
    const Diagnosis found =
        diagnose(*plan, settings.confidence, job.options.independent, job.progress);
    if (found.dependence <= diagnosis.dependence) continue;
    diagnosis.dependence = found.dependence;
    diagnosis.neighbour_correlation = found.neighbour_correlation;
  }
  const auto with_longest_blocks = [&](Blocks::Kind kind, double times) {
    Design design = stated;
    design.blocks = Blocks{kind, 1};
    for (const Vector& influence : influences) {
      const Blocks own =
          fitted_blocks(*mean_of_units(influence, task), kind, times, job.progress)[0];
      design.blocks->length = std::max(design.blocks->length, own.length);
    }
    return design;
  };
  const bool needs_length = settings.block_kind && !settings.block_length;
  if (needs_length) stated = with_longest_blocks(*settings.block_kind, 1);
  const bool may_choose = task.method == RegressionMethod::pairs &&
                          std::ranges::find(settings.intervals, "auto") != settings.intervals.end();
  if (may_choose && (needs_length || diagnosis.dependence != Dependence::none)) {
    for_auto = with_longest_blocks(
        settings.block_kind_is_stated ? *settings.block_kind : Blocks::Kind::circular, 2);
  }
}

}  // namespace restrap
