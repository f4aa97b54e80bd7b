#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/formula/syntax.hpp"
#include "statistic/aggregate.hpp"

// Formulas that are one aggregate in disguise, such as sum(x) / count(x) or 100 * sqrt(var(x)).
namespace restrap {

/// One use of an aggregate. Its columns are places among a formula's arguments.
struct AggregateCall {
  const Aggregate* aggregate;
  std::vector<size_t> columns;
  double parameter;
};

/// A formula as `offset` plus a multiple of each call.
struct LinearForm {
  std::vector<std::pair<double, AggregateCall>> terms;
  double offset;
};

/// The formula as one call of the catalogue in other units, or else as a sum of means, if it is
/// either. A call's node holds its place among `calls` as its number.
std::optional<LinearForm> linear_form(const Syntax& formula, std::span<const AggregateCall> calls);

}  // namespace restrap
