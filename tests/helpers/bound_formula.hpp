#pragma once

#include <algorithm>
#include <cmath>

#include "engine/resample.hpp"
#include "helpers/samples.hpp"
#include "statistic/definition.hpp"

namespace restrap::testing {

/// A formula of columns x and y under a design, for the tests that look beneath the verbs.
class BoundFormula {
 public:
  BoundFormula(const std::string& formula, const Numbers& x, const Numbers& y, const Design& design)
      : definition_(Statistic(formula)), plan_({{arguments(x, y), design}}, [this](Parts& parts) {
          return definition_.build(parts[0]);
        }) {}

  const Plan& plan() const { return plan_; }
  const Part& part() const { return plan_.parts()[0]; }

  /// Replicates and their standard errors by the route that `make` gives, which must apply.
  Replicates by_route(Route (*make)(const PartJob&), size_t count, bool errors = true) const {
    Progress progress;
    const Route route = make({part(), 0, Key(count).child(0), errors, progress});
    Evaluator evaluator(plan_, errors);
    Replicates all;
    for (size_t first = 0; first < count; first += kLanes) {
      const size_t lanes = std::min(kLanes, count - first);
      route({first / kLanes, lanes}, evaluator);
      evaluator.run(lanes);
      std::copy_n(evaluator.values().begin(), lanes, std::back_inserter(all.values));
      if (errors) std::copy_n(evaluator.errors().begin(), lanes, std::back_inserter(all.errors));
    }
    return all;
  }

 private:
  std::vector<Values> arguments(const Numbers& x, const Numbers& y) const {
    std::vector<Values> columns;
    for (const auto& argument : definition_.arguments()) {
      Numbers values = argument.expression.text == "x" ? x : y;
      for (double& value : values) value = argument.takes_logs ? std::log(value) : value;
      columns.emplace_back(std::move(values));
    }
    return columns;
  }

  Definition definition_;
  Plan plan_;
};

/// Clusters of 1, 2, 3, 1, 2, 3, ... rows.
inline Design uneven_clusters(size_t rows) {
  Design design(rows);
  for (size_t first = 0; first < rows; first = design.clusters.back().end) {
    design.clusters.push_back({first, std::min(rows, first + 1 + design.clusters.size() % 3)});
  }
  design.strata = {{0, design.clusters.size()}};
  return design;
}

}  // namespace restrap::testing
