#pragma once

#include <functional>

#include "method/policy/question.hpp"
#include "verb/input/study.hpp"
#include "verb/options/settings.hpp"

namespace restrap {

/// One statistic on one group, whose estimate is known to exist.
struct GroupTask {
  const Definition& definition;
  const Group& group;
  size_t index;  ///< of the group
  const Question& question;
  const Workers& workers;
  Result& result;
  Warnings& warnings;
};

/// Adds a result for each of a statistic's groups.
void for_each_group(const Definition& definition, std::span<const Group> groups, Job& job,
                    const std::function<void(const GroupTask&)>& complete);

/// Adds the analysis of each statistic in each group, with a test if there are settings for one.
void analyse_each_group(const Study& study, const TestSettings* test, Job& job);

}  // namespace restrap
