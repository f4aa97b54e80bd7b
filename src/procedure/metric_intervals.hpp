#pragma once

#include "procedure/automatic.hpp"
#include "statistic/metric.hpp"

namespace restrap {

/// Auto's interval for a metric on its own, where the general rules would not do as well.
std::optional<Choice> choose_for_metric(const Metric& metric, Bootstrap& bootstrap,
                                        const Confidence& confidence);

/// Auto's interval for any formula that ranks scores.
Choice choose_for_ranks(Bootstrap& bootstrap);

}  // namespace restrap
