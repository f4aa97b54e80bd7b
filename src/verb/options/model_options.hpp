#pragma once

#include <vector>

#include "restrap/options.hpp"

namespace restrap {

/// The rows of the option table for models and metrics.
std::vector<OptionInfo> model_options();

}  // namespace restrap
