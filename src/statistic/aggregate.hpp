#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "statistic/plan.hpp"
#include "statistic/traits.hpp"

namespace restrap {

/// What one use of an aggregate is applied to.
struct Arguments {
  const Variable& x;
  const Variable& y;  ///< x again if the aggregate takes one column
  double parameter;
  std::span<const Variable* const> more{};  ///< any columns after those two
};

/// Writes an aggregate as arithmetic on leaves.
using Build = Term(Part& part, const Arguments& of);

/// One row of the catalogue of aggregates.
struct Aggregate {
  /// What the values of a column must be.
  enum class Domain : uint8_t { any, not_negative, positive };
  struct Parameter {
    std::string_view rule;  ///< completes "must be"
    bool (*allows)(double);
  };

  std::string_view name;
  std::string_view usage;
  Build* build;
  Traits traits{};  ///< with the responses to its own first column
  /// The same as a formula of other aggregates of x and y, so that either spelling is known.
  std::string_view identity{};
  std::vector<Domain> columns = {Domain::any};
  const Parameter* parameter = nullptr;  ///< a constant after the columns
  double fixed_parameter = 0;
  bool takes_logs = false;         ///< it is given the logs of its column
  const Metric* metric = nullptr;  ///< if set, it makes the columns from a truth and a prediction
};

std::span<const Aggregate> catalogue();

namespace aggregates {

// Those that other code builds on. The catalogue declares the rest.
Build count, mean, var, sd, cor;

}  // namespace aggregates
}  // namespace restrap
