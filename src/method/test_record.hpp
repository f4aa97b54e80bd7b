#pragma once

#include <optional>
#include <string>

#include "method/run.hpp"
#include "method/settings.hpp"

// A test as the record has it: its numbers, warnings and words.
namespace restrap {

Test test_record(const TestOutcome& outcome, const TestSettings& settings, double null);

/// Sets `p_maxt` of each result by Holm's rule, and returns the test of them all.
Test adjust_by_holm(std::span<Result> results);

/// `resolution` and `undefined`.
void warn_of_test(const TestOutcome& outcome, const Test& test, const std::string& subject,
                  double level, Warnings& warnings);

/// Says why, if the result's p-value and first interval fall on different sides of the line.
std::optional<std::string> disagreement(const Result& result);

/// "an exact permutation test of Welch t (924 arrangements; two-sided, absolute value)".
std::string test_phrase(const Test& test);

}  // namespace restrap
