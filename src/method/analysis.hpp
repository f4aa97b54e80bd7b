#pragma once

#include "method/estimation.hpp"
#include "method/settings.hpp"

namespace restrap {

/// What the analysis of a result found, besides what it put in the result.
struct Answer {
  Pattern pattern;
  bool uses_blocks = false;  ///< in its first interval
  bool is_extreme = false;
  bool may_permute_together = false;
  std::vector<std::string> notes{};
};

/// The test that a result is to have.
struct WantedTest {
  const TestSettings& settings;
  double null;              ///< in the result's units
  bool is_reported = true;  ///< and not run only for its interval
};

/// Fills in a result whose estimate has a value: its standard error and intervals, and any test
/// with its classical twin. This is the one way from a question to an answer, for every verb.
Answer analyse(Inquiry inquiry, const std::optional<WantedTest>& test, Result& result,
               Warnings& warnings);

/// The null of the question that means no effect, in the result's units.
double no_effect(const Question& question);

}  // namespace restrap
