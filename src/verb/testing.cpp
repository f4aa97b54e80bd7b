#include "verb/testing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "procedure/methods.hpp"
#include "random/probability.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

std::string first_stated(const Options& options) {
  if (options.exact || options.no_exact) return options.exact ? "--exact" : "--no-exact";
  if (!options.test_stat.empty()) return "--test-stat " + options.test_stat;
  return same_ignoring_case(options.two_sided, "absolute") ? "--two-sided absolute" : "";
}

// Whether no arrangement could give a smaller p. The observed one always counts, and in a
// two-sided test its mirror image may.
bool is_at_floor(const TestOutcome& outcome, const Test& test) {
  const double tails = test.alternative == "two-sided" && test.two_sided == "doubled" ? 2 : 1;
  if (outcome.p.resamples > 0) return test.p * (outcome.p.resamples + 1) < tails * 1.001;
  return outcome.is_most_extreme && test.p < 1 &&
         (test.alternative == "two-sided" ? test.p <= 2.001 * std::min(test.p_less, test.p_greater)
                                          : test.p == std::min(test.p_less, test.p_greater));
}

}  // namespace

TestSettings::TestSettings(const Options& options, const Settings& settings)
    : alternative(settings.confidence.alternative),
      doubled(choice_of("two-sided", options.two_sided, {"absolute", "doubled"}) == 1),
      stat(enum_of<TestStat>("test-stat", options.test_stat, {"studentized", "raw", "rank"})),
      exactness(options.exact ? Exactness::always
                              : (options.no_exact ? Exactness::never : Exactness::if_cheap)),
      stated(first_stated(options)),
      stat_is_stated(!options.test_stat.empty()) {
  if (options.exact && options.no_exact) fail("--exact contradicts --no-exact. Give only one.");
  if (!options.two_sided.empty() && alternative != Alternative::two_sided) {
    fail("--two-sided does not apply to --alternative {}.", options.alternative);
  }
}

void TestSettings::check_inversion(std::string_view because) const {
  if (stated.empty()) return;
  fail("{} does not apply here: {}, so p comes from inverting the interval.", stated, because);
}

void TestSettings::check_bootstrap(std::string_view because) const {
  if (exactness != Exactness::always && stat != TestStat::rank) return;
  fail("{} does not apply to a bootstrap test: {}.",
       stat == TestStat::rank ? "--test-stat rank" : "--exact", because);
}

// To studentize a function takes a jackknife of every arrangement: n times the calls.
TestStat TestSettings::stat_to_compare(const Definition& definition) const {
  return definition.is_function() && !stat_is_stated ? TestStat::raw : stat;
}

std::string_view aggregate_name(const Definition& definition) {
  return definition.sole_call() != nullptr ? definition.sole_call()->aggregate->name : "";
}

size_t find_reference(std::span<const std::string> labels, const std::string& reference) {
  if (reference.empty()) return 0;
  if (const auto found = find_name(labels, trimmed(reference))) return *found;
  fail("--ref is {}, but no group with data has that name.{} The groups are: {}.",
       in_quotes(reference), did_you_mean(labels, reference), listed(labels));
}

Test test_record(const TestOutcome& outcome, const TestSettings& settings, double null) {
  constexpr std::array kAlternatives = {"two-sided", "less", "greater"};
  const bool doubled = settings.doubled || outcome.method == "inversion";
  std::vector<double> finite = outcome.null_sample;
  std::erase_if(finite, [](double x) { return !std::isfinite(x); });
  return {.method = outcome.method,
          .statistic_name = outcome.statistic_name,
          .statistic = outcome.statistic,
          .null = null,
          .alternative = kAlternatives[static_cast<size_t>(settings.alternative)],
          .two_sided = doubled ? "doubled" : "absolute",
          .p = outcome.p.p(settings.alternative, doubled),
          .p_less = outcome.p.less,
          .p_greater = outcome.p.greater,
          .p_error = outcome.p.error(settings.alternative, doubled),
          .exact = outcome.exact,
          .arrangements = outcome.arrangements ? outcome.arrangements->value : kNaN,
          .log10_arrangements = outcome.arrangements ? outcome.arrangements->log10 : kNaN,
          .resamples = static_cast<uint64_t>(outcome.p.resamples),
          .null_distribution =
              finite.empty() ? Histogram() : histogram_of(Distribution(std::move(finite)))};
}

TestOutcome invert_interval(Estimation& estimation, const Settings& settings, double null) {
  const bool is_auto = settings.intervals.empty() || settings.intervals[0] == "inversion" ||
                       estimation.diagnosis().dependence != Dependence::none;
  return interval_test(estimation.interval(is_auto ? "auto" : settings.intervals[0]),
                       estimation.estimate(), null, settings.resamples);
}

void offer_inversion(Estimation& estimation, const Hypothesis& hypothesis, TestRun run,
                     const std::function<Permutation(const Hypothesis&)>& test) {
  const double per_unit = hypothesis.effect == Effect::percent ? 100 : 1;
  const double ratio =
      estimation.estimate() / per_unit + (hypothesis.effect == Effect::percent ? 1 : 0);
  if (!estimation.asks_for("inversion") || !is_location(hypothesis.definition) ||
      hypothesis.effect > Effect::percent || (hypothesis.is_ratio() && !(ratio > 0))) {
    return;
  }
  run.seconds /= 30;  // the search runs the test many times
  run.wants_picture = false;
  const auto shifted = [=](double shift) {
    return run_permutation(test({hypothesis.definition, hypothesis.effect, hypothesis.stat, shift}),
                           run)
        .p;
  };
  const double error =
      estimation.leading().analytic_error() / (hypothesis.is_ratio() ? per_unit * ratio : 1);
  const double centre = hypothesis.is_ratio() ? std::log(ratio) : estimation.estimate();
  const Limits limits =
      inverted_limits(shifted, centre, error > 0 ? error : (centre != 0 ? std::abs(centre) : 1));
  estimation.set_inversion([=](double p) {
    Limit limit = limits(p);
    if (!hypothesis.is_ratio()) return limit;
    const double end = std::exp(limit.value);
    return Limit{hypothesis.effect == Effect::percent ? 100 * (end - 1) : end,
                 per_unit * end * limit.error, limit.support};
  });
}

void warn_of_test(const TestOutcome& outcome, const Test& test, const std::string& subject,
                  double level, Warnings& warnings) {
  const std::string count = outcome.arrangements ? count_text(*outcome.arrangements) : "";
  if (std::isnan(test.p)) {
    warnings.push_back(
        {"undefined",
         subject + ": the test statistic has no value on this data. Try --test-stat raw."});
  } else if (is_at_floor(outcome, test)) {
    warnings.push_back(
        {"resolution", outcome.exact
                           ? fmt::format("{}: p is the smallest that this design allows, with its "
                                         "{} arrangements. Only more data could make it smaller.",
                                         subject, count)
                           : fmt::format("{}: p is the smallest that {} resamples allow, and the "
                                         "true one may be far smaller. Raise -B to see.",
                                         subject, with_commas(outcome.p.resamples))});
  } else if (outcome.arrangements && 1 / outcome.arrangements->value > 1 - level) {
    warnings.push_back(
        {"resolution", fmt::format("{}: this design has only {} arrangements, so no outcome could "
                                   "give p below {:.2g}. Collect more data.",
                                   subject, count, 1 - level)});
  }
  if (outcome.undefined > 0) {
    warnings.push_back(
        {"undefined",
         fmt::format("{}: the test statistic had no value in {}, so p is a share of the rest.",
                     subject, counted(outcome.undefined, "arrangement"))});
  }
}

double student_p(double t, double df, Alternative alternative) {
  if (std::isnan(t)) return kNaN;
  return PValues{student_cdf(t, df), student_cdf(-t, df)}.p(alternative, true);
}

std::optional<Classical> t_test(std::string name, const std::shared_ptr<const Plan>& plan,
                                double null, const Settings& settings, const Workers& workers) {
  const Design& design = plan->parts()[0].design();
  if (design.blocks || design.clustered()) name += design.blocks ? " on blocks" : " on clusters";
  if (design.strata.size() > 1) name += ", stratified";
  std::vector<Sample> samples = with_fitted_blocks(plan, settings, workers.progress())->samples();
  for (Sample& sample : samples) sample.design.subsample = 0;
  Bootstrap mean(std::make_shared<const Plan>(std::move(samples), plan->recipe()), Key(0), 0,
                 workers);
  if (!(mean.analytic_error() > 0)) return std::nullopt;
  const double t = (mean.estimate() - null) / mean.analytic_error();
  const double df = degrees_of_freedom(mean);
  const Limits limits = t_limits(mean.estimate(), mean.analytic_error(), df);
  return Classical{std::move(name),
                   t,
                   df,
                   student_p(t, df, settings.confidence.alternative),
                   settings.confidence.low(limits).value,
                   settings.confidence.high(limits).value};
}

std::optional<std::string> disagreement(const Result& result) {
  if (result.intervals.empty() || !result.test || std::isnan(result.test->p)) return std::nullopt;
  const Interval& interval = result.intervals[0];
  const Test& test = *result.test;
  const bool rejects = test.p <= (1 - interval.level) * (1 + 1e-9);
  if (rejects == (interval.low > test.null || interval.high < test.null)) return std::nullopt;
  const char* why =
      "They come from different methods, which can part when the evidence is borderline.";
  if (test.statistic_name.find("rank") != std::string::npos) {
    why = "The test is of ranks, which is not the statistic that the interval is for.";
  } else if (test.exact && test.arrangements * (1 - interval.level) < 2) {
    why = "With so few arrangements the test cannot reject at all; trust it over the interval.";
  } else if (test.method == "bootstrap" && test.alternative == "two-sided" &&
             test.two_sided == "absolute") {
    why =
        "The test weighs both tails together and the interval each alone; --two-sided doubled "
        "matches it.";
  } else if (test.method == "permutation" || test.method == "signs") {
    why =
        "The test rearranges the data and the interval resamples it, and the two can part when the "
        "evidence is borderline.";
  }
  return fmt::format("For {}, p is {} {:.3g} but the interval {} {:.6g}. {}", subject_of(result),
                     rejects ? "at most" : "above", 1 - interval.level,
                     rejects ? "holds" : "leaves out", test.null, why);
}

std::string test_phrase(const Test& test) {
  const std::string sides = test.alternative == "two-sided"
                                ? (test.two_sided == "doubled" ? "two-sided, twice the smaller tail"
                                                               : "two-sided, by absolute value")
                                : "one-sided, " + test.alternative;
  if (test.method == "inversion")
    return fmt::format("inverting the {} ({})", test.statistic_name, sides);
  const std::string kind = test.method == "signs" ? "sign-flip" : test.method;
  if (test.exact) {
    return fmt::format("an exact {} test of the {} ({}; all {} arrangements)", kind,
                       test.statistic_name, sides,
                       count_text({test.arrangements, test.log10_arrangements}));
  }
  return fmt::format("a {} test of the {} ({}; {} {})", kind, test.statistic_name, sides,
                     with_commas(static_cast<double>(test.resamples)),
                     kind == "bootstrap" ? "resamples" : "random arrangements");
}

}  // namespace restrap
