#pragma once

#include "procedure/diagnosis.hpp"
#include "verb/coefficient_results.hpp"

namespace restrap {

/// What a regression is resampled by, judged as `ci` would judge the mean of each coefficient's
/// influence values.
struct CoefficientDesigns {
  CoefficientDesigns(const RegressionTask& task, Job& job);

  Design stated;                     ///< with the length of its blocks filled in
  std::optional<Design> for_auto;    ///< if auto chooses its own blocks
  Diagnosis diagnosis;               ///< of dependence, for the coefficient that shows the most
  std::shared_ptr<const Plan> plan;  ///< of some mean under the stated design
};

}  // namespace restrap
