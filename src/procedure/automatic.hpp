#pragma once

#include <optional>
#include <string>

#include "inference/p_values.hpp"
#include "procedure/bootstrap.hpp"
#include "procedure/diagnosis.hpp"
#include "statistic/aggregate.hpp"

namespace restrap {

struct Choice {
  std::string method;
  std::string reason;
  Limits limits;
  /// The test that the interval inverts, if that is exact, for a null value.
  std::function<PValues(double)> exact_test{};
};

/// What is being estimated, as far as that bears on the choice of an interval.
struct Subject {
  enum class Contrast : uint8_t { none, difference, ratio, percent, other };

  /// Of the statistic in each group, if that is one aggregate.
  Aggregate::Family family = Aggregate::Family::other;
  Contrast contrast = Contrast::none;
  double lowest = -kInfinity;
  double highest = kInfinity;
  /// The statistic is that aggregate in other units: times `scale`, plus `offset`.
  double scale = 1;
  double offset = 0;
  /// The aggregate's own rule for one sample, in its own units. It may decline.
  std::function<std::optional<Choice>(Bootstrap&, const Confidence&)> own_choice{};
};

/// The interval that covers best for this statistic and data, under the bootstrap's design.
Choice choose_interval(Bootstrap& bootstrap, const Subject& subject, const Diagnosis& diagnosis,
                       const Confidence& confidence);

}  // namespace restrap
