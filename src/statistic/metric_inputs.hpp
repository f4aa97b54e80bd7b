#pragma once

#include <functional>
#include <string>

#include "data/formula/syntax.hpp"
#include "data/table/table.hpp"
#include "statistic/metric.hpp"

// The two arguments of a metric in a formula, read as the metric takes them.
namespace restrap {

struct MetricCall {
  const Metric& metric;
  const Syntax& call;
  std::string_view formula;
};

void request_columns(const MetricCall& call, Request& request);
void mark_missing(const MetricCall& call, const Table& table, MissingRows& missing);

struct MetricInputs {
  Values truth;
  Values prediction;
  std::string note{};  ///< names the positive class, if there is one
};

/// `numbers` gives a row expression's values, checked. `positive` is the option.
MetricInputs read_inputs(const MetricCall& call, const Table& table, const MissingRows& missing,
                         const std::string& positive,
                         const std::function<Values(const Syntax&)>& numbers);

}  // namespace restrap
