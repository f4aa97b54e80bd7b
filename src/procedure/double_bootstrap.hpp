#pragma once

#include "procedure/bootstrap.hpp"

namespace restrap {

inline constexpr size_t kInnerResamples = 1024;

/// The percentile interval, with each end's level calibrated by bootstrapping every resample.
Limits double_method(Bootstrap& bootstrap);

}  // namespace restrap
