#pragma once

#include <string>

#include "restrap/inferences.hpp"

namespace restrap {

/// Bars over a line that marks `point`, and the span from `low` to `high` unless they are NaN.
/// The histogram must have bins.
std::string histogram_text(const Histogram& histogram, double point, double low, double high);

}  // namespace restrap
