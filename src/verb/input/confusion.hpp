#pragma once

#include <optional>

#include "base/support/progress.hpp"
#include "statistic/definition.hpp"

namespace restrap {

/// A large sample for metrics of predicted classes, as the counts of its confusion matrix. Nothing
/// if the design needs the rows, or if their order shows a dependence and is not `independent`.
std::optional<Sample> as_confusion_matrix(const Definition& definition, const Sample& sample,
                                          bool independent, Progress& progress);

}  // namespace restrap
