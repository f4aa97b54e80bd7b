#pragma once

#include "model/regression.hpp"
#include "verb/job.hpp"

namespace restrap {

enum class RegressionMethod : uint8_t { pairs, residual, wild, jackknife };
inline const std::vector<std::string> kRegressionMethods = {"pairs", "residual", "wild",
                                                            "jackknife"};

struct RegressionTask {
  const Regression& regression;
  const std::vector<std::string>& names;
  const Response& response;
  const Design& design;  ///< as the user stated it
  const std::string& formula;
  RegressionMethod method;
};

/// Adds a result for each coefficient to the job's record, with its warnings and methods sentence.
void add_coefficients(const RegressionTask& task, Job& job);

}  // namespace restrap
