#pragma once

#include <functional>

#include "verb/study.hpp"

namespace restrap {

/// One statistic on one group, whose estimate is known to exist.
struct GroupTask {
  const Definition& definition;
  const Group& group;
  std::shared_ptr<const Plan> plan;
  const Workers& workers;
  Result& result;
  Warnings& warnings;
};

/// Adds a result for each statistic and group. `work` is its share of the progress report.
void for_each_group(const Study& study, Job& job, const std::function<double(size_t rows)>& work,
                    const std::function<void(const GroupTask&)>& complete);

}  // namespace restrap
