#pragma once

#include "method/policy/diagnosis.hpp"
#include "method/policy/policy.hpp"
#include "method/run.hpp"
#include "model/linear/regression.hpp"

namespace restrap {

inline const std::vector<std::string> kRegressionMethods = {"pairs", "residual", "wild",
                                                            "jackknife"};

/// What a regression is resampled by, judged as `ci` would judge the mean of each coefficient's
/// influence values.
struct CoefficientDesigns {
  CoefficientDesigns(const Regression& regression, const Response& response,
                     const ListingOf& listing, bool may_take_blocks, Run& run);

  Design stated;                   ///< with the length of its blocks filled in
  std::optional<Design> for_auto;  ///< if auto chooses its own blocks
  Pattern pattern;
  size_t patterned = 0;  ///< the coefficient that shows it most
};

struct RegressionTask {
  const Regression& regression;
  const std::vector<std::string>& names;
  const Design& design;  ///< as the user stated it
  const CoefficientDesigns& designs;
  const std::string& formula;
  RegressionPlan plan;
};

}  // namespace restrap
