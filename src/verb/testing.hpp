#pragma once

#include <optional>
#include <string>

#include "procedure/bootstrap_test.hpp"
#include "procedure/hypotheses.hpp"
#include "verb/estimation.hpp"

// What compare, test and features share: their options, and how a test is reported.
namespace restrap {

struct TestSettings {
  TestSettings(const Options& options, const Settings& settings);

  Alternative alternative;
  bool doubled;
  TestStat stat;
  Exactness exactness;
  /// The first option given that only a permutation or bootstrap test can honour; empty if none.
  std::string stated;
  bool stat_is_stated;

  /// `stat`, except that a caller's function is compared raw by default.
  TestStat stat_to_compare(const Definition& definition) const;

  /// Refuses the options that a test by inversion, or a bootstrap test, cannot honour.
  void check_inversion(std::string_view because) const;
  void check_bootstrap(std::string_view because) const;
};

/// Empty unless the statistic is one aggregate and nothing else.
std::string_view aggregate_name(const Definition& definition);

/// The place of the group that --ref names; the first if it is empty.
size_t find_reference(std::span<const std::string> labels, const std::string& reference);

Test test_record(const TestOutcome& outcome, const TestSettings& settings, double null);

/// The test that agrees with the first interval, or with auto's if there is none.
TestOutcome invert_interval(Estimation& estimation, const Settings& settings, double null);

/// Lets the estimation give the interval that inverts this test of each shift.
void offer_inversion(Estimation& estimation, const Hypothesis& hypothesis, TestRun run,
                     const std::function<Permutation(const Hypothesis&)>& test);

/// `resolution` and `undefined`.
void warn_of_test(const TestOutcome& outcome, const Test& test, const std::string& subject,
                  double level, Warnings& warnings);

/// The t-test of a plan's estimate, with the design's standard error.
std::optional<Classical> t_test(std::string name, const std::shared_ptr<const Plan>& plan,
                                double null, const Settings& settings, const Workers& workers);

double student_p(double t, double df, Alternative alternative);

/// Says why, if the result's p-value and first interval fall on different sides of the line.
std::optional<std::string> disagreement(const Result& result);

/// "an exact permutation test of Welch t (924 arrangements; two-sided, absolute value)".
std::string test_phrase(const Test& test);

}  // namespace restrap
