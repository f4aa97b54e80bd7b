#include "verb/coefficient_results.hpp"

#include <algorithm>
#include <cmath>

#include "procedure/bootstrap_test.hpp"
#include "procedure/coefficients.hpp"
#include "procedure/scores.hpp"
#include "procedure/wild.hpp"
#include "random/probability.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "verb/cautions.hpp"
#include "verb/coefficient_designs.hpp"
#include "verb/estimation.hpp"
#include "verb/layout.hpp"

namespace restrap {
namespace {

using enum RegressionMethod;

// One coefficient's bootstrap.
struct Resampled {
  Resampled(Replicates drawn, double value, double own_error)
      : replicates(std::move(drawn)),
        estimate(value),
        error(own_error),
        distribution(std::make_shared<const Distribution>(replicates.values)),
        moments(moments_of(distribution->sorted())),
        tolerance(tie_tolerance(estimate, moments.deviation)) {}

  Limits studentized() const {
    return studentized_limits(replicates.values, replicates.errors, estimate, error, tolerance);
  }

  // Bootstrap-t on the size of t, which is what adding each replicate's mirror image gives.
  Limits symmetric() const {
    Replicates both = replicates;
    for (const double value : replicates.values)
      both.values.push_back(estimate - (value - estimate));
    both.errors.insert(both.errors.end(), replicates.errors.begin(), replicates.errors.end());
    return studentized_limits(both.values, both.errors, estimate, error, tolerance);
  }

  Vector pivots() const {
    Vector found;
    for (size_t i = 0; i < replicates.values.size(); ++i) {
      found.push_back(studentize(replicates.values[i] - estimate, replicates.errors[i], tolerance));
    }
    return found;
  }

  Replicates replicates;
  double estimate;
  double error;
  SharedDistribution distribution;
  Moments moments;
  double tolerance;
};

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
      fail("--interval {} does not apply to regress --method {}. It has: {}.", name,
           kRegressionMethods[static_cast<size_t>(method)], listed(known));
    }
  }
  return names;
}

class Coefficients {
 public:
  Coefficients(const RegressionTask& task, Job& job)
      : task_(task),
        fit_(task.regression),
        job_(job),
        confidence_(job.settings.confidence),
        names_(intervals_for(task.method, job.settings)),
        designs_(task, job),
        key_(job.key_of(0)),
        has_plain_rows_(!task.design.clustered() && !task.design.blocks),
        model_errors_(fit_.model_errors()),
        classical_errors_(has_plain_rows_ ? model_errors_ : sandwich_errors(designs_.stated)) {
    const auto coefficients = static_cast<double>(fit_.size());
    df_ =
        has_plain_rows_ ? fit_.observations() - coefficients : designs_.stated.degrees_of_freedom();
  }

  void add_all() {
    std::vector<Result>& results = job_.record.results;
    Design shown = task_.design;
    shown.blocks = (leads_with_own_blocks() ? *designs_.for_auto : designs_.stated).blocks;
    for (size_t j = 0; j < fit_.size(); ++j) {
      results.push_back({.name = task_.names[j],
                         .formula = task_.names[j],
                         .n = static_cast<uint64_t>(fit_.observations()),
                         .design = describe(shown),
                         .estimate = fit_.estimates()[j],
                         .classical = classical(j)});
    }
    const Result whole{.name = task_.formula, .formula = task_.formula};
    warn_of_size(*designs_.plan, whole, job_.record.warnings);
    warn_of(designs_.diagnosis, designs_.for_auto.has_value(), whole, job_.record.warnings);
    const std::string way =
        task_.method == wild
            ? by_wild_weights(results)
            : (task_.method == jackknife ? by_jackknife(results) : by_resamples(results));
    const Record& record = job_.record;
    job_.record.methods = fmt::format(
        "{} was fitted by {} ({}), with intervals and tests from {} (restrap {}{}).",
        printable(task_.formula),
        fit_.is_logistic() ? "logistic regression, in log odds" : "least squares", describe(shown),
        way, record.version, is_random_ ? fmt::format(", seed {}", *record.seed) : "");
    if (!is_random_) job_.record.seed = job_.options.seed;
  }

 private:
  bool leads_with_own_blocks() const { return designs_.for_auto && names_[0] == "auto"; }
  bool asks_for(std::string_view name) const {
    return std::ranges::find(names_, name) != names_.end();
  }
  std::string unit_noun() const { return task_.design.clustered() ? "cluster " : ""; }

  // An error that only rounding has left is 0.
  double without_rounding(size_t j, double error) const {
    return error <= 1e-7 * model_errors_[j] ? 0 : error;
  }

  Vector sandwich_errors(const Design& design) const {
    const Draw observed(design);
    Vector errors = fit_.errors(observed, fit_.refit(observed));
    for (size_t j = 0; j < errors.size(); ++j) errors[j] = without_rounding(j, errors[j]);
    return errors;
  }

  static PValues student_p(double t, double df) {
    if (!std::isfinite(t)) return {};
    return {student_cdf(t, df), student_cdf(-t, df), 2 * student_cdf(-std::abs(t), df)};
  }

  // Student's t with this many degrees of freedom is the normal to all digits shown.
  double classical_df() const { return fit_.is_logistic() && has_plain_rows_ ? 1e15 : df_; }
  Limits classical_limits(size_t j) const {
    return t_limits(fit_.estimates()[j], classical_errors_[j], classical_df());
  }

  Classical classical(size_t j) const {
    const double t = fit_.estimates()[j] / classical_errors_[j];
    const bool is_normal = classical_df() != df_;
    const char* robust = task_.design.blocks ? "block t" : "CR1 t";
    return {is_normal ? "Wald z" : (has_plain_rows_ ? "t" : robust),
            t,
            is_normal ? kInfinity : df_,
            student_p(t, classical_df()).p(confidence_.alternative, false),
            confidence_.low(classical_limits(j)).value,
            confidence_.high(classical_limits(j)).value};
  }

  Test test_of(std::string method, std::string statistic, double t, const PValues& p) const {
    constexpr std::array kAlternatives = {"two-sided", "less", "greater"};
    const Alternative side = confidence_.alternative;
    return {.method = std::move(method),
            .statistic_name = std::move(statistic),
            .statistic = t,
            .null = 0,
            .alternative = kAlternatives[static_cast<size_t>(side)],
            .p = p.p(side, false),
            .p_less = p.less,
            .p_greater = p.greater,
            .p_error = p.error(side, false),
            .resamples = static_cast<uint64_t>(p.resamples)};
  }

  void add_interval(const std::string& name, const Choice& choice, Result& result) {
    const Limit low = confidence_.low(choice.limits);
    const Limit high = confidence_.high(choice.limits);
    result.intervals.push_back({name, choice.method, confidence_.level, low.value, high.value,
                                is_random_ ? low.error : 0, is_random_ ? high.error : 0,
                                choice.reason});
    if (!is_random_) return;
    warn_of_thin_tail(result, result.intervals.back(), std::min(low.support, high.support),
                      job_.settings.resamples, job_.record.warnings);
  }

  Limits named_limits(const std::string& name, size_t j, const Resampled& own) const {
    if (name == "percentile") return percentile_limits(own.distribution);
    if (name == "basic") return basic_limits(own.distribution, own.estimate);
    if (name == "normal") return normal_limits(own.moments, own.distribution->size(), own.estimate);
    if (name == "studentized") return own.studentized();
    if (name == "t") return classical_limits(j);
    return bca_limits(own.distribution, own.distribution->share_below(own.estimate, own.tolerance),
                      jackknife_of(left_out_[j]).acceleration);
  }

  void summarise(const Resampled& own, Result& result) {
    result.se = own.moments.deviation;
    result.bias = own.moments.mean - own.estimate;
    if (result.se <= own.tolerance / 2) result.se = result.bias = 0;
    result.undefined = own.distribution->undefined();
    result.histogram = histogram_of(*own.distribution);
    if (job_.options.keep_replicates) result.replicates = own.replicates.values;
    warn_of_replicates(result, own.replicates.values.size(), job_.record.warnings);
  }

  std::vector<Resampled> resample(const Design& design) const {
    const size_t count = job_.settings.resamples;
    auto drawn = task_.method == pairs ? pairs_bootstrap(fit_, design, key_, count, job_.workers)
                                       : residual_bootstrap(fit_, key_, count, job_.workers);
    const Vector errors = task_.method == pairs ? sandwich_errors(design) : classical_errors_;
    std::vector<Resampled> all;
    for (size_t j = 0; j < drawn.size(); ++j) {
      for (double& error : drawn[j].errors) error = without_rounding(j, error);
      all.emplace_back(std::move(drawn[j]), fit_.estimates()[j], errors[j]);
    }
    return all;
  }

  // Two-sided, it is the interval that agrees with the test.
  Choice automatic(size_t j, const Resampled& own) const {
    Choice choice =
        confidence_.tails() == 2
            ? Choice{"symmetric-t",
                     "bootstrap-t allows for unequal variances and a small sample, and covers best "
                     "when symmetric",
                     own.symmetric()}
            : Choice{"studentized", "bootstrap-t allows for skew and for a small sample",
                     own.studentized()};
    if (std::isfinite(choice.limits(confidence_.tail()).value +
                      choice.limits(1 - confidence_.tail()).value))
      return choice;
    return {"t", "so many resamples fit exactly that bootstrap-t is unbounded",
            classical_limits(j)};
  }

  std::string by_resamples(std::span<Result> results) {
    const bool found_dependence = designs_.for_auto && !task_.design.blocks;
    const bool needs_stated = !designs_.for_auto || found_dependence || names_.size() > 1;
    const auto stated = needs_stated ? resample(designs_.stated) : std::vector<Resampled>();
    const auto blocked =
        designs_.for_auto ? resample(*designs_.for_auto) : std::vector<Resampled>();
    if (asks_for("bca")) left_out_ = leave_each_unit_out(fit_, designs_.stated, job_.workers);

    for (size_t j = 0; j < results.size(); ++j) {
      const Resampled& leading = (leads_with_own_blocks() ? blocked : stated)[j];
      summarise(leading, results[j]);
      for (const std::string& name : names_) {
        add_interval(name,
                     name == "auto" ? automatic(j, (designs_.for_auto ? blocked : stated)[j])
                                    : Choice{name, "", named_limits(name, j, stated[j])},
                     results[j]);
      }
      if (found_dependence) {
        Choice plain = automatic(j, stated[j]);
        plain.reason = "what auto would give if the rows were independent";
        add_interval("independent", plain, results[j]);
      }
      if (!(leading.error > 0)) continue;
      const double t = leading.estimate / leading.error;
      Tails tails;
      tails.add({t, -t, 1e-9 * std::abs(t)}, leading.pivots());
      results[j].test = test_of("bootstrap", "t", t, PValues::sampled(tails));
    }
    return fmt::format("{} resamples of the {} {}bootstrap",
                       with_commas(static_cast<double>(job_.settings.resamples)),
                       kRegressionMethods[static_cast<size_t>(task_.method)], unit_noun());
  }

  std::string by_wild_weights(std::span<Result> results) {
    const auto kind = enum_of<WildWeights::Kind>("wild", job_.options.wild, {"rademacher", "webb"});
    const WildWeights weights(kind, designs_.stated.units(), job_.settings.resamples, key_);
    is_random_ = !weights.is_exact();
    job_.record.resamples = weights.draws();
    job_.progress.expect(static_cast<double>(weights.draws() * results.size()));
    const Vector errors = sandwich_errors(designs_.stated);
    for (size_t j = 0; j < results.size(); ++j) {
      Result& result = results[j];
      const WildBootstrap bootstrap(fit_, j, errors[j], weights, job_.workers);
      const Resampled own(bootstrap.unrestricted(), result.estimate, errors[j]);
      summarise(own, result);
      if (errors[j] == 0) continue;
      const Limits inverted = inverted_limits([&](double null) { return bootstrap.test(null); },
                                              result.estimate, errors[j]);
      for (const std::string& name : names_) {
        const bool inverts = name == "auto" || name == "inversion";
        add_interval(
            name,
            inverts ? Choice{"inversion", "it holds the values that the wild test does not reject",
                             inverted}
                    : Choice{name, "", named_limits(name, j, own)},
            result);
      }
      Test& test = result.test.emplace(test_of("wild", task_.design.clustered() ? "CR1 t" : "HC1 t",
                                               result.estimate / errors[j], bootstrap.test(0)));
      test.exact = weights.is_exact();
      test.arrangements = weights.patterns();
      test.log10_arrangements = weights.log10_patterns();
      test.null_distribution = histogram_of(Distribution(bootstrap.statistics(0)));
    }
    const std::string patterns = with_commas(static_cast<double>(weights.draws()));
    if (weights.is_exact() && weights.patterns() * confidence_.tail() < 25) {
      job_.record.warnings.push_back(
          {"resolution",
           fmt::format(
               "there are only {} patterns of weights, so p-values and intervals are coarse.{}",
               patterns, kind == WildWeights::Kind::webb ? "" : " --wild webb has more.")});
    }
    return fmt::format(
        "the wild {}bootstrap-t with the null imposed, on {}{} patterns of {} weights", unit_noun(),
        weights.is_exact() ? "all " : "", patterns,
        kind == WildWeights::Kind::webb ? "Webb" : "Rademacher");
  }

  std::string by_jackknife(std::span<Result> results) {
    is_random_ = false;
    job_.record.resamples = 0;
    left_out_ = leave_each_unit_out(fit_, designs_.stated, job_.workers);
    for (size_t j = 0; j < results.size(); ++j) {
      Result& result = results[j];
      for (const LeftOut& stratum : left_out_[j].strata) {
        for (size_t i = 0; job_.options.keep_replicates && i < stratum.changes.size(); ++i) {
          result.replicates.push_back(result.estimate + stratum.changes[i]);
        }
      }
      const Jackknife summary = jackknife_of(left_out_[j]);
      result.undefined = static_cast<uint64_t>(summary.undefined);
      if (summary.undefined > 0) {
        job_.record.warnings.push_back(
            {"undefined",
             subject_of(result) +
                 ": without one of the units there is no value, so the jackknife has "
                 "no standard error. Look for a category with a single row or cluster."});
        continue;
      }
      result.se = summary.error;
      result.bias = summary.bias;
      for (const std::string& name : names_) {
        const auto normal = [&](double p) {
          return Limit{result.estimate + normal_quantile(p) * result.se};
        };
        add_interval(
            name,
            {name == "normal" ? name : "t",
             name == "auto" ? "Student's t on the jackknife's standard error" : "",
             name == "normal" ? Limits(normal) : t_limits(result.estimate, result.se, df_)},
            result);
      }
      const double t = result.estimate / result.se;
      if (result.se > 0) result.test = test_of("jackknife", "t", t, student_p(t, df_));
    }
    return fmt::format("the {}jackknife", task_.design.blocks ? "block " : unit_noun());
  }

  const RegressionTask& task_;
  const Regression& fit_;
  Job& job_;
  const Confidence& confidence_;
  std::vector<std::string> names_;
  CoefficientDesigns designs_;
  Key key_;
  bool has_plain_rows_;
  Vector model_errors_;
  Vector classical_errors_;
  double df_;
  bool is_random_ = true;
  std::vector<LeaveOneOut> left_out_;
};

}  // namespace

void add_coefficients(const RegressionTask& task, Job& job) { Coefficients(task, job).add_all(); }

}  // namespace restrap
