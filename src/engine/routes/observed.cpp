#include "engine/routes/observed.hpp"

#include <algorithm>

#include "engine/routes/route.hpp"
#include "statistic/leaves/quantile_leaf.hpp"
#include "statistic/leaves/sum_leaf.hpp"

namespace restrap {
namespace {

// Quantiles of plain rows come straight from the sorted data, with no pass over the rows.
std::vector<const QuantileLeaf*> plain_quantiles(const Part& part) {
  return part.design().is_simple() ? part.quantiles_of_one_variable()
                                   : std::vector<const QuantileLeaf*>();
}

// Removing any row from between two of the ranks that the quantiles use has the same effect.
std::vector<std::vector<double>> quantiles_without_runs(
    std::span<const QuantileLeaf* const> quantiles, const Design& design,
    std::vector<double>& copies) {
  const double n = design.size();
  std::vector<double> edges = {0, n};
  for (const QuantileLeaf* leaf : quantiles) {
    const double rank = QuantilePosition(leaf->probability(), n - 1).rank;
    edges.insert(edges.end(), {rank + 1, rank + 2});
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  const ObservedOrder data(quantiles[0]->variable(), design);
  std::vector<std::vector<double>> leaves(quantiles.size());
  for (size_t run = 0; run + 1 < edges.size(); ++run) {
    copies.push_back(edges[run + 1] - edges[run]);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const QuantilePosition at(quantiles[leaf]->probability(), n - 1);
      leaves[leaf].push_back(
          at.without(data[edges[run]], {data[at.rank], data[at.rank + 1], data[at.rank + 2]}));
    }
  }
  return leaves;
}

// The statistic's change when one part's leaves take each of these values in turn.
std::vector<double> changes_from(Evaluator evaluator, size_t part, const Plan& plan,
                                 std::vector<std::vector<double>> leaves) {
  const double estimate = evaluator.deviations()[0];
  for (size_t index = 0; index < plan.parts().size(); ++index) {
    for (size_t leaf = 0; leaf < plan.parts()[index].size(); ++leaf) {
      evaluator.leaf(index, leaf).fill(double{evaluator.leaf(index, leaf)[0]});
    }
  }
  std::vector<double>& changes = leaves[0];
  for (size_t first = 0; first < changes.size(); first += kLanes) {
    const size_t lanes = std::min(kLanes, changes.size() - first);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      std::copy_n(&leaves[leaf][first], lanes, evaluator.leaf(part, leaf).begin());
    }
    evaluator.run(lanes);
    for (size_t lane = 0; lane < lanes; ++lane) {
      changes[first + lane] = evaluator.deviations()[lane] - estimate;
    }
  }
  return std::move(changes);
}

// Keeps each stratum's total weight, as the stratified jackknife does (Wolter, 2007, chapter 4).
// That is exact for a sum, and right to first order for any other leaf.
void reweight_strata(const Design& design, double whole, std::span<double> values_without) {
  for (const Range stratum : design.strata) {
    const double n = design.independent_units(stratum);
    double mean = 0;
    for (size_t unit = stratum.begin; unit < stratum.end; ++unit) {
      mean += design.copies(unit) * (values_without[unit] - whole) / n;
    }
    for (double& value : stratum.of(values_without)) {
      value = n < 2 ? whole : whole + (value - whole - mean) * n / (n - 1);
    }
  }
}

LeaveOneOut leave_out(const Plan& plan, bool may_merge, bool reweighted, Progress& progress) {
  const Evaluator evaluator = evaluate_observed(plan, false, progress);
  std::vector<LeftOut> strata;
  for (size_t index = 0; index < plan.parts().size(); ++index) {
    const Part& part = plan.parts()[index];
    if (const auto quantiles = plain_quantiles(part);
        may_merge && !quantiles.empty() && part.design().size() > 1) {
      LeftOut& merged = strata.emplace_back();
      auto leaves = quantiles_without_runs(quantiles, part.design(), merged.copies);
      merged.changes = changes_from(evaluator, index, plan, std::move(leaves));
      continue;
    }
    const Design design =
        part.design().scheme.blocks ? part.design().blocks_as_clusters() : part.design();
    const Draw observed(design);
    std::vector<std::vector<double>> leaves;
    for (size_t leaf = 0; leaf < part.size(); ++leaf) {
      leaves.push_back(without_each_unit(part.leaf(leaf), observed, progress));
      if (reweighted && design.strata.size() > 1) {
        reweight_strata(design, part.leaf(leaf).value(observed), leaves.back());
      }
    }
    const std::vector<double> changes = changes_from(evaluator, index, plan, std::move(leaves));
    for (const Range stratum : design.strata) {
      LeftOut& left_out = strata.emplace_back();
      left_out.changes.assign(&changes[stratum.begin], changes.data() + stratum.end);
      if (design.clustered() || design.counts.empty()) continue;
      left_out.copies.assign(design.counts.data() + stratum.begin,
                             design.counts.data() + stratum.end);
    }
  }
  return {std::move(strata), 4 * kEpsilon * std::abs(evaluator.deviations()[0])};
}

}  // namespace

Evaluator evaluate_observed(const Plan& plan, bool with_error, Progress& progress) {
  Evaluator evaluator(plan, with_error);
  for (size_t index = 0; index < plan.parts().size(); ++index) {
    const Part& part = plan.parts()[index];
    const auto quantiles = plain_quantiles(part);
    if (quantiles.empty() || with_error) {
      DrawEvaluator()(part, index, Draw(part.design()), 0, evaluator, progress);
      continue;
    }
    const ObservedOrder data(quantiles[0]->variable(), part.design());
    for (size_t leaf = 0; leaf < quantiles.size(); ++leaf) {
      const QuantilePosition at(quantiles[leaf]->probability(), part.design().size());
      evaluator.leaf(index, leaf)[0] = at.between(data[at.rank], data[at.rank + 1]);
    }
  }
  evaluator.run(1);
  return evaluator;
}

Estimate observe(const Plan& plan, bool with_error, Progress& progress) {
  const Evaluator evaluator = evaluate_observed(plan, with_error, progress);
  return {evaluator.values()[0], with_error ? evaluator.errors()[0] : kNaN};
}

std::vector<std::vector<double>> influence_values(const Plan& plan, Progress& progress) {
  const Evaluator evaluator = evaluate_observed(plan, true, progress);
  std::vector<std::vector<double>> parts;
  std::vector<double> of_leaf;
  for (const Part& part : plan.parts()) {
    const size_t index = parts.size();
    std::vector<double>& influence = parts.emplace_back(part.design().units());
    const Draw observed(part.design());
    for (size_t leaf = 0; leaf < part.size(); ++leaf) {
      unit_influence(part.leaf(leaf), observed, progress, of_leaf);
      mix(1, influence, evaluator.slope(index, leaf)[0], of_leaf, 0);
    }
  }
  return parts;
}

LeaveOneOut leave_one_out(const Plan& plan, bool may_merge, Progress& progress) {
  return leave_out(plan, may_merge, false, progress);
}

Jackknife jackknife_estimates(const Plan& plan, Progress& progress) {
  Jackknife summary = jackknife_of(leave_out(plan, true, true, progress));
  for (const Part& part : plan.parts()) {
    if (part.design().strata.size() > 1 && part.leaves_if_all<SumLeaf>().empty())
      summary.bias = kNaN;
  }
  return summary;
}

}  // namespace restrap
