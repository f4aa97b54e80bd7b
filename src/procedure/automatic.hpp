#pragma once

#include <optional>
#include <string>

#include "procedure/bootstrap.hpp"
#include "procedure/diagnosis.hpp"
#include "statistic/aggregate.hpp"

namespace restrap {

/// What is being estimated, as far as that bears on the choice of an interval.
struct Subject {
  enum class Contrast : uint8_t { none, difference, ratio, percent, other };

  /// Of the statistic in each group, if that is one aggregate and nothing else.
  Aggregate::Family family = Aggregate::Family::other;
  Contrast contrast = Contrast::none;
  double lowest = -kInfinity;
  double highest = kInfinity;
};

struct Choice {
  std::string method;
  std::string reason;
  Limits limits;
};

/// The interval that covers best for this statistic and data, under the bootstrap's design.
Choice choose_interval(Bootstrap& bootstrap, const Subject& subject, const Diagnosis& diagnosis,
                       const Confidence& confidence);

}  // namespace restrap
