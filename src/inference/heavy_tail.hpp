#pragma once

#include <optional>
#include <span>

namespace restrap {

struct HeavyTail {
  double shape;  ///< of a generalised Pareto tail: no variance from 1/2, and no mean from 1
  double error;
};

/// The tail that reaches furthest from `centre`, if it is clearly too heavy for a variance.
std::optional<HeavyTail> find_heavy_tail(std::span<const double> values, double centre);

}  // namespace restrap
