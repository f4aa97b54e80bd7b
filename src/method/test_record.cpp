#include "method/test_record.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>

#include "base/support/text.hpp"
#include "method/interval_record.hpp"

namespace restrap {
namespace {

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

Test test_record(const TestOutcome& outcome, const TestSettings& settings, double null) {
  constexpr std::array kAlternatives = {"two-sided", "less", "greater"};
  constexpr std::array kRules = {"absolute", "doubled", "probability"};
  const auto rule = settings.doubled ? TestOutcome::Rule::doubled : outcome.rule;
  const bool doubled = rule == TestOutcome::Rule::doubled;
  std::vector<double> finite = outcome.null_sample;
  std::erase_if(finite, [](double x) { return !std::isfinite(x); });
  return {.method = outcome.method,
          .statistic_name = outcome.statistic_name,
          .statistic = outcome.statistic,
          .null = null,
          .alternative = kAlternatives[static_cast<size_t>(settings.alternative)],
          .two_sided = kRules[static_cast<size_t>(rule)],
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

Test adjust_by_holm(std::span<Result> results) {
  std::vector<double> p;
  for (const Result& result : results) p.push_back(result.test->p);
  const std::vector<double> adjusted = holm(p);
  for (size_t i = 0; i < results.size(); ++i) results[i].test->p_maxt = adjusted[i];
  return {.method = "holm",
          .statistic_name = "smallest p",
          .statistic = std::ranges::min(p),
          .p = std::ranges::min(adjusted)};
}

void warn_of_test(const TestOutcome& outcome, const Test& test, const std::string& subject,
                  double level, Warnings& warnings) {
  const std::string count = outcome.arrangements ? count_text(*outcome.arrangements) : "";
  if (std::isnan(test.p)) {
    warnings.push_back(
        {"undefined",
         subject + ": the test statistic has no value on this data. Try ⟦test-stat=raw⟧."});
  } else if (is_at_floor(outcome, test)) {
    warnings.push_back(
        {"resolution", outcome.exact
                           ? fmt::format("{}: p is the smallest that this design allows, with its "
                                         "{} arrangements. Only more data could make it smaller.",
                                         subject, count)
                           : fmt::format("{}: p is the smallest that {} resamples allow, and the "
                                         "true one may be far smaller. Raise ⟦resamples⟧ to see.",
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

std::optional<std::string> disagreement(const Result& result) {
  if (result.intervals.empty() || !result.test || std::isnan(result.test->p)) return std::nullopt;
  const Interval& interval = result.intervals[0];
  const Test& test = *result.test;
  const bool rejects = test.p <= (1 - interval.level) * (1 + 1e-9);
  if (rejects == (interval.low > test.null || interval.high < test.null)) return std::nullopt;
  const char* why = "They come from different methods.";
  if (interval.method == "fieller") {
    why = "The groups differ, but a ratio to a reference that may be 0 has no bounds.";
  } else if (test.statistic_name.find("rank") != std::string::npos) {
    why = "The test is of ranks, which is not the statistic that the interval is for.";
  } else if (test.exact && test.arrangements * (1 - interval.level) < 2) {
    why =
        "With so few arrangements the test cannot reject at all; the interval rests on normality.";
  } else if (interval.method == "newcombe" || interval.method == "bonett-price") {
    why =
        "The exact test of counts has no interval of its own, and is the more cautious of the two "
        "in most tables.";
  } else if (interval.name != "auto") {
    why = "The interval that you named does not come from the test; the default one does.";
  }
  return fmt::format("For {}, p is {} {:.3g} but the interval {} {:.6g}. {}", subject_of(result),
                     rejects ? "at most" : "above", 1 - interval.level,
                     rejects ? "holds" : "leaves out", test.null, why);
}

std::string test_phrase(const Test& test) {
  const char* rule = test.two_sided == "doubled"       ? "twice the smaller tail"
                     : test.two_sided == "probability" ? "by the tables' probabilities"
                                                       : "by absolute value";
  const std::string sides = test.alternative == "two-sided" ? fmt::format("two-sided, {}", rule)
                                                            : "one-sided, " + test.alternative;
  if (test.method == "expansion")
    return fmt::format("an expansion of the exact distribution of the counts ({})", sides);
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
