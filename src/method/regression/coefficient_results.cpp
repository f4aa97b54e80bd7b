#include "method/regression/coefficient_results.hpp"
#include "method/test_record.hpp"

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "method/cautions.hpp"
#include "method/classical.hpp"
#include "method/design_text.hpp"
#include "method/interval_record.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using enum RegressionMethod;

std::vector<std::string> intervals_for(RegressionMethod method, const Settings& settings) {
  std::vector<std::string> known = {"auto", "normal", "t"};
  if (method != jackknife) known.insert(known.end(), {"percentile", "basic", "studentized"});
  if (method == pairs) known.emplace_back("bca");
  if (method == wild) known.emplace_back("inversion");
  std::vector<std::string> names;
  for (const std::string& name : settings.intervals) {
    if (std::ranges::find(known, name) != known.end()) {
      names.push_back(name);
    } else if (!settings.wants_all) {
      fail("⟦interval={}⟧ does not apply to regress ⟦method={}⟧. It has: {}.", name,
           kRegressionMethods[static_cast<size_t>(method)], listed(known));
    }
  }
  return names;
}

}  // namespace

CoefficientResults::CoefficientResults(const RegressionTask& regression_task, Run& verb_run)
    : task(regression_task),
      fit(task.regression),
      run(verb_run),
      intervals(intervals_for(task.plan.method, run.settings)),
      designs(task.designs),
      has_plain_rows_(!task.design.clustered() && !task.design.scheme.blocks),
      model_errors_(fit.model_errors()),
      classical_errors_(has_plain_rows_ ? model_errors_ : sandwich_errors(designs.stated)),
      df_(has_plain_rows_ ? fit.observations() - static_cast<double>(fit.size())
                          : designs.stated.degrees_of_freedom()) {
  Design shown = task.design;
  shown.scheme.blocks =
      (leads_with_own_blocks() ? *designs.for_auto : designs.stated).scheme.blocks;
  for (size_t j = 0; j < fit.size(); ++j) {
    run.record.results.push_back({.name = task.names[j],
                                  .formula = task.names[j],
                                  .n = static_cast<uint64_t>(fit.observations()),
                                  .design = describe(shown),
                                  .estimate = fit.estimates()[j],
                                  .classical = classical(j)});
  }
  const Result whole{.name = task.formula, .formula = task.formula};
  const Plan counted({{{}, fit.design()}}, [](Parts& parts) { return parts[0].count(); });
  warn_of_size(counted, whole, run.record.warnings);
  warn_of_series(designs.pattern, designs.for_auto.has_value(), whole, run.record.warnings);
}

bool CoefficientResults::asks_for(std::string_view interval) const {
  return std::ranges::find(intervals, interval) != intervals.end();
}

double CoefficientResults::without_rounding(size_t j, double error) const {
  return error <= 1e-7 * model_errors_[j] ? 0 : error;
}

Vector CoefficientResults::sandwich_errors(const Design& design) const {
  Vector errors = fit.errors(Draw(design), fit.whole());
  for (size_t j = 0; j < errors.size(); ++j) errors[j] = without_rounding(j, errors[j]);
  return errors;
}

// Student's t with this many degrees of freedom is the normal to all digits shown.
double CoefficientResults::classical_df() const {
  return fit.is_logistic() && has_plain_rows_ ? 1e15 : df_;
}

Limits CoefficientResults::classical_limits(size_t j) const {
  return t_limits(fit.estimates()[j], classical_errors_[j], classical_df());
}

Classical CoefficientResults::classical(size_t j) const {
  const Confidence& confidence = run.settings.confidence;
  const double t = fit.estimates()[j] / classical_errors_[j];
  const bool is_normal = classical_df() != df_;
  const char* robust = task.design.scheme.blocks ? "block t" : "CR1 t";
  return {
      is_normal ? "Wald z" : (has_plain_rows_ ? "t" : robust),
      t,
      is_normal ? kInfinity : df_,
      std::isinf(t) ? kNaN : student_p_values(t, classical_df()).p(confidence.alternative, true),
      confidence.low(classical_limits(j)).value,
      confidence.high(classical_limits(j)).value};
}

void CoefficientResults::summarise(size_t j, Resampled& own) {
  add_replicates(own, {}, run.settings, run.record.results[j], run.record.warnings);
}

void CoefficientResults::add_interval(size_t j, const std::string& name, Choice choice) {
  if (!is_random) choice.limits = [own = choice.limits](double p) { return Limit{own(p).value}; };
  if (name == "auto" && !task.plan.reason.empty())
    choice.reason += fmt::format("; {}", task.plan.reason);
  restrap::add_interval(name, choice, {}, run.settings, run.record.results[j], run.record.warnings);
}

void CoefficientResults::add_test(size_t j, const TestOutcome& outcome) {
  run.record.results[j].test = test_record(outcome, {run.settings.confidence.alternative}, 0);
}

void CoefficientResults::finish(std::string_view way) {
  Record& record = run.record;
  for (Result& result : record.results) {
    const bool is_of_test = !result.intervals.empty() && result.intervals[0].name == "auto" &&
                            result.intervals[0].method != "t";
    if (is_of_test) reconcile(result);
  }
  record.methods =
      fmt::format("{} was fitted by {} ({}), with intervals and tests from {} (restrap {}{}).",
                  printable(task.formula),
                  fit.is_logistic() ? "logistic regression, in log odds" : "least squares",
                  record.results[0].design, way, record.version,
                  is_random ? fmt::format(", seed {}", *record.seed) : "");
  if (!is_random) run.forget_seed();
}

}  // namespace restrap
