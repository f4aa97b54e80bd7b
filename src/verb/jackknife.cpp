#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "engine/routes/observed.hpp"
#include "method/estimation.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/verbs.hpp"
#include "verb/each_group.hpp"

namespace restrap {
namespace {

struct Unit {
  Row first_row;
  std::string name;
  double change;
};

// The units with their changes, in the order of the input. A block is named by its end rows.
std::vector<Unit> named_units(const LeaveOneOut& left_out, const Design& stated,
                              const Layout& layout, const Labels* clusters) {
  const Design design = stated.scheme.blocks ? stated.blocks_as_clusters() : stated;
  std::vector<Unit> units;
  for (const LeftOut& stratum : left_out.strata) {
    for (const double change : stratum.changes) {
      const Range rows = design.rows_of(units.size());
      const Row first = layout.table_row(rows.begin);
      const auto name = [&](Row row) {
        return clusters != nullptr ? clusters->levels[clusters->codes[row]]
                                   : std::to_string(row + 1);
      };
      units.push_back({first, name(first), change});
      if (stated.scheme.blocks) units.back().name += " to " + name(layout.table_row(rows.end - 1));
    }
  }
  if (!layout.rows.empty()) std::ranges::sort(units, {}, &Unit::first_row);
  return units;
}

void warn_of(const Jackknife& summary, const Plan& plan, const Result& result, Warnings& warnings) {
  const std::string subject = subject_of(result);
  if (plan.kind() == Leaf::Kind::stepwise) {
    warnings.push_back(
        {"nonsmooth",
         subject +
             ": a quantile moves in steps, so its jackknife standard "
             "error and bias are unreliable at any sample size. Use `restrap ci` for those."});
  }
  if (summary.undefined > 0) {
    warnings.push_back(
        {"undefined",
         fmt::format("{}: there is no value without {}, so the jackknife has no standard "
                     "error or bias. The result rests on too few distinct rows; collect more.",
                     subject,
                     summary.undefined == 1 ? "one of the units"
                                            : "any one of " + counted(summary.undefined, "unit"))});
  } else if (summary.error == 0) {
    warnings.push_back({"degenerate", subject +
                                          ": leaving out any one unit gives the same value, so the "
                                          "standard error is 0. That reflects equal or tied "
                                          "values, not certainty; try `restrap ci`."});
  }
}

void complete(const GroupTask& task, const Study& study, Job& job) {
  const auto plan = with_fitted_blocks(task.question.units.change_nothing()
                                           ? task.question.plan
                                           : plan_for(task.definition, task.group.sample()),
                                       job.settings, job.progress);
  LeaveOneOut left_out = leave_one_out(*plan, false, job.progress);
  std::vector<Unit> units = named_units(left_out, plan->parts()[0].design(), task.group.layout,
                                        study.design_columns().clusters());
  Result& result = task.result;
  result.design = describe(*plan);
  double largest = left_out.rounding;
  for (Unit& unit : units) {
    // The first of equally influential units wins, whatever rounding does.
    const double size = std::isfinite(unit.change) ? std::abs(unit.change) : kInfinity;
    if (size > largest * (1 + 1e-10)) {
      largest = size;
      result.most_influential = unit.name;
    }
    result.influence.push_back({std::move(unit.name), result.estimate + unit.change});
    if (job.settings.keeps_replicates) result.replicates.push_back(result.estimate + unit.change);
  }
  const Jackknife summary = plan->parts()[0].design().strata.size() > 1
                                ? jackknife_estimates(*plan, job.progress)
                                : jackknife_of(std::move(left_out));
  result.undefined = static_cast<uint64_t>(summary.undefined);
  result.se = summary.undefined > 0 ? kNaN : summary.error;
  // A total falls with each row left out, which the formula would mistake for a bias.
  const bool is_total = task.definition.traits().depends_on_size();
  result.bias = summary.undefined > 0 || is_total ? kNaN : summary.bias;
  warn_of(summary, *plan, result, task.warnings);
  job.progress.advance(static_cast<double>(plan->rows()));
}

}  // namespace

Record jackknife(const Data& data, const Statistics& statistics, const Options& options) {
  Job job("jackknife", options, statistics);
  job.forget_seed();
  job.record.resamples = 0;
  const Study study(data, statistics, job);
  job.progress.expect(static_cast<double>(study.table().rows() * study.definitions().size()));
  for (const Definition& definition : study.definitions()) {
    for_each_group(definition, study.groups(definition), job,
                   [&](const GroupTask& task) { complete(task, study, job); });
  }
  const Result& first = job.record.results[0];
  job.record.methods = fmt::format(
      "The standard error and bias of {} were estimated by the jackknife from {} (restrap {}).",
      printable(first.formula), first.design, version());
  return job.finish();
}

}  // namespace restrap
