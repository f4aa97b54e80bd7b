// How each method of regress gets its intervals and tests. Each returns its name, for a sentence.
#include "method/regression/coefficient_methods.hpp"
#include "method/bootstrap/bootstrap_test.hpp"

#include <cmath>

#include "base/random/probability.hpp"
#include "base/support/text.hpp"
#include "inference/inverted_limits.hpp"
#include "method/classical.hpp"
#include "method/interval_record.hpp"
#include "method/regression/coefficient_results.hpp"
#include "method/regression/coefficients.hpp"
#include "method/regression/wild.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using enum RegressionMethod;

const char* unit_noun(const RegressionTask& task) {
  return task.design.clustered() ? "cluster " : "";
}

Choice choice_for(const CoefficientResults& results, const std::string& name, Resampled& own) {
  if (name != "auto") return {name, "", find_method(name)->limits(own)};
  const Settings& settings = results.run.settings;
  const Confidence& confidence = settings.confidence;
  const Limits limits = studentized_method(
      own, kPlainScale, confidence.tails() == 2 ? Sides::symmetric : Sides::equal_tails);
  const IntervalPlan plan = choose_interval(CoefficientFacts{
      .is_bayesian = !settings.scheme.weights.empty(),
      .is_two_sided = confidence.tails() == 2,
      .is_unbounded =
          !std::isfinite(limits(confidence.tail()).value + limits(1 - confidence.tail()).value)});
  using enum IntervalPlan::Recipe;
  return {std::string(plan.method), std::string(plan.reason),
          plan.recipe == bootstrap_t
              ? limits
              : (plan.recipe == student ? own.student() : percentile_limits(own.distribution()))};
}

Vector accelerations_of(const CoefficientResults& results) {
  if (!results.asks_for("bca")) return Vector(results.fit.size());
  Vector found;
  for (LeaveOneOut& each :
       leave_each_unit_out(results.fit, results.designs.stated, results.run.workers)) {
    found.push_back(jackknife_of(std::move(each)).acceleration);
  }
  return found;
}

std::vector<AlreadyResampled> resample(const CoefficientResults& results, const Design& design,
                                       const Vector& accelerations) {
  const Run& run = results.run;
  const bool is_pairs = results.task.plan.method == pairs;
  const size_t count = run.settings.resamples;
  auto drawn = is_pairs ? pairs_bootstrap(results.fit, design, run.key_of(0), count, run.workers)
                        : residual_bootstrap(results.fit, run.key_of(0), count, run.workers);
  const Vector errors = is_pairs ? results.sandwich_errors(design) : results.classical_errors();
  std::vector<AlreadyResampled> all;
  for (size_t j = 0; j < drawn.size(); ++j) {
    for (double& error : drawn[j].errors) error = results.without_rounding(j, error);
    all.emplace_back(std::move(drawn[j]), results.fit.estimates()[j], errors[j],
                     results.classical_limits(j), accelerations[j]);
  }
  return all;
}

std::string by_resamples(CoefficientResults& results) {
  const CoefficientDesigns& designs = results.designs;
  const Settings& settings = results.run.settings;
  const bool is_bayesian = !settings.scheme.weights.empty();
  const Vector accelerations = accelerations_of(results);
  std::vector<AlreadyResampled> stated;
  std::vector<AlreadyResampled> blocked;
  if (!designs.for_auto || results.intervals.size() > 1)
    stated = resample(results, designs.stated, accelerations);
  if (designs.for_auto) blocked = resample(results, *designs.for_auto, accelerations);

  for (size_t j = 0; j < results.fit.size(); ++j) {
    Resampled& leading = (results.leads_with_own_blocks() ? blocked : stated)[j];
    results.summarise(j, leading);
    for (const std::string& name : results.intervals) {
      Resampled& own = (name == "auto" && designs.for_auto ? blocked : stated)[j];
      results.add_interval(j, name, choice_for(results, name, own));
    }
    if (!(leading.analytic_error() > 0)) continue;
    TestOutcome outcome = is_bayesian ? interval_test(choice_for(results, "auto", leading),
                                                      leading.estimate(), 0, settings.resamples)
                                      : bootstrap_test(leading, 0, true);
    if (!is_bayesian) outcome.statistic_name = "t";
    outcome.null_sample.clear();  // nothing draws it
    results.add_test(j, outcome);
  }
  return fmt::format(
      "{} resamples of the {} {}bootstrap", with_commas(static_cast<double>(settings.resamples)),
      is_bayesian ? "Bayesian" : kRegressionMethods[static_cast<size_t>(results.task.plan.method)],
      unit_noun(results.task));
}

void add_wild(CoefficientResults& results, size_t j, double error, const WildWeights& weights) {
  const double estimate = results.fit.estimates()[j];
  const WildBootstrap bootstrap(results.fit, j, error, weights, results.run.workers);
  AlreadyResampled own(bootstrap.unrestricted(), estimate, error, results.classical_limits(j));
  results.summarise(j, own);
  if (error == 0) return;
  const auto inverted = [&](Sides sides) {
    return Choice{
        "inversion", "it holds the values that the wild test does not reject",
        inverted_limits([&](double null) { return bootstrap.test(null); }, estimate, error, sides)};
  };
  const bool is_two_sided = results.run.settings.confidence.tails() == 2;
  for (const std::string& name : results.intervals) {
    const bool inverts = name == "auto" || name == "inversion";
    const Sides sides = name == "auto" && is_two_sided ? Sides::symmetric : Sides::equal_tails;
    results.add_interval(j, name, inverts ? inverted(sides) : choice_for(results, name, own));
  }
  results.add_test(j, {.method = "wild",
                       .statistic_name = results.task.design.clustered() ? "CR1 t" : "HC1 t",
                       .statistic = estimate / error,
                       .p = bootstrap.test(0),
                       .exact = weights.is_exact(),
                       .arrangements = Count{weights.patterns(), weights.log10_patterns()},
                       .null_sample = bootstrap.statistics(0)});
}

std::string by_wild_weights(CoefficientResults& results) {
  Run& run = results.run;
  const auto kind =
      results.task.plan.has_webb_weights ? WildWeights::Kind::webb : WildWeights::Kind::rademacher;
  const WildWeights weights(kind, results.designs.stated.units(), run.settings.resamples,
                            run.key_of(0));
  results.is_random = !weights.is_exact();
  run.record.resamples = weights.draws();
  run.progress.expect(static_cast<double>(weights.draws() * results.fit.size()));
  const Vector errors = results.sandwich_errors(results.designs.stated);
  for (size_t j = 0; j < errors.size(); ++j) add_wild(results, j, errors[j], weights);
  const std::string patterns = with_commas(static_cast<double>(weights.draws()));
  if (weights.is_exact() && weights.patterns() * run.settings.confidence.tail() < 25) {
    run.record.warnings.push_back(
        {"resolution",
         fmt::format(
             "there are only {} patterns of weights, so p-values and intervals are coarse.{}",
             patterns, kind == WildWeights::Kind::webb ? "" : " ⟦wild=webb⟧ has more.")});
  }
  return fmt::format("the wild {}bootstrap-t with the null imposed, on {}{} patterns of {} weights",
                     unit_noun(results.task), weights.is_exact() ? "all " : "", patterns,
                     kind == WildWeights::Kind::webb ? "Webb" : "Rademacher");
}

void add_jackknife(CoefficientResults& results, size_t j, LeaveOneOut left_out) {
  Result& result = results.run.record.results[j];
  for (const LeftOut& stratum : left_out.strata) {
    if (!results.run.settings.keeps_replicates) break;
    result.replicates.insert(result.replicates.end(), stratum.changes.begin(),
                             stratum.changes.end());
  }
  for (double& replicate : result.replicates) replicate += result.estimate;
  const Jackknife summary = jackknife_of(std::move(left_out));
  result.undefined = static_cast<uint64_t>(summary.undefined);
  if (summary.undefined > 0) {
    results.run.record.warnings.push_back(
        {"undefined", subject_of(result) +
                          ": without one of the units there is no value, so the jackknife has "
                          "no standard error. Look for a category with a single row or cluster."});
    return;
  }
  result.se = summary.error;
  result.bias = summary.bias;
  const auto normal = [&](double p) {
    return Limit{result.estimate + normal_quantile(p) * result.se};
  };
  for (const std::string& name : results.intervals) {
    results.add_interval(
        j, name,
        {name == "normal" ? name : "t",
         name == "auto" ? "Student's t on the jackknife's standard error" : "",
         name == "normal" ? Limits(normal) : t_limits(result.estimate, result.se, results.df())});
  }
  const double t = result.estimate / result.se;
  if (result.se > 0) results.add_test(j, {"jackknife", "t", t, student_p_values(t, results.df())});
}

std::string by_jackknife(CoefficientResults& results) {
  results.is_random = false;
  results.run.record.resamples = 0;
  auto left_out = leave_each_unit_out(results.fit, results.designs.stated, results.run.workers);
  for (size_t j = 0; j < left_out.size(); ++j) add_jackknife(results, j, std::move(left_out[j]));
  return fmt::format("the {}jackknife",
                     results.task.design.scheme.blocks ? "block " : unit_noun(results.task));
}

}  // namespace

void add_coefficients(const RegressionTask& task, Run& run) {
  constexpr std::array kMethods = {by_resamples, by_resamples, by_wild_weights, by_jackknife};
  CoefficientResults results(task, run);
  results.finish(kMethods[static_cast<size_t>(task.plan.method)](results));
}

}  // namespace restrap
