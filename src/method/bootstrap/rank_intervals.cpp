#include "method/bootstrap/rank_intervals.hpp"

#include <algorithm>
#include <cmath>

#include "base/random/probability.hpp"
#include "base/simd/reductions.hpp"
#include "engine/routes/observed.hpp"
#include "inference/exact_limits.hpp"
#include "method/policy/diagnosis.hpp"
#include "statistic/leaves/quantile_leaf.hpp"

namespace restrap {
namespace {

// Korn and Graubard (1998): n over the design effect of the marks, cut further for the few degrees
// of freedom behind that effect. Marks that never vary say nothing of it, so each unit counts once.
double effective_size(const Design& design, std::vector<double> marks,
                      const Confidence& confidence) {
  const double n = design.size();
  if (!design.clustered() && !design.scheme.blocks) return std::round(n);
  const Draw observed(design);
  const double mean = dot(marks, observed.weights) / n;
  for (double& mark : marks) mark -= mean;
  const double if_independent = power_sums(marks, observed.weights, 0, 1)[1] * n / (n - 1);
  if (!(if_independent > 1e-9)) return std::ceil(design.degrees_of_freedom()) + 1;
  add_up_clusters(design, marks);
  const double effect = sampling_covariances(observed, {&marks, 1})[0] / if_independent;
  const double caution = square(student_quantile(confidence.tail(), n - 1) /
                                student_quantile(confidence.tail(), design.degrees_of_freedom()));
  return std::max(1.0, std::round(std::min(n, n / effect * caution)));
}

Limits end_point(const QuantileLeaf& leaf, const Design& design, const Confidence& confidence) {
  const std::vector<double>& sorted = leaf.variable().sorted().values;
  const bool is_upper = leaf.probability() == 1;
  const double end = is_upper ? sorted.back() : sorted.front();
  const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), end);
  const double neighbour =
      sorted.front() == sorted.back() ? end : (is_upper ? *(first - 1) : *last);
  // Ties within a cluster or a block may be one observation over again.
  double ties = 0;
  for (size_t row = 0; row < design.rows; ++row) {
    ties += leaf.variable().values()[row] == end * leaf.variable().sorted().unit ? design.count(row)
                                                                                 : 0;
  }
  if (design.clustered() || design.scheme.blocks) ties = 1;
  return end_point_limits(end, neighbour, ties, is_upper, confidence.tails());
}

Limits limits_of(const QuantileLeaf& leaf, const Design& design, const Confidence& confidence) {
  const double q = leaf.probability();
  if (q == 0 || q == 1) return end_point(leaf, design, confidence);
  const ObservedOrder data(leaf.variable(), design);
  const double n = design.size();
  std::vector<double> sides;
  if (design.clustered() || design.scheme.blocks) {
    sides.resize(design.rows);
    add_sides(leaf.variable().values(),
              data[QuantilePosition(q, n).rank] * leaf.variable().sorted().unit, sides);
  }
  const double size = effective_size(design, std::move(sides), confidence);
  return order_statistic_limits(
      [=](double rank) { return data[std::max(0.0, (rank + 1) * ((n + 1) / (size + 1)) - 0.5)]; },
      size, q);
}

struct LeafLimits {
  size_t part;
  size_t leaf;
  Limits limits;
};

}  // namespace

Limits quantile_limits(Bootstrap& bootstrap, const Confidence& confidence, const Scale& scale,
                       const Limits& rest) {
  std::vector<LeafLimits> leaves;
  for (size_t index = 0; index < bootstrap.plan().parts().size(); ++index) {
    const Part& part = bootstrap.plan().parts()[index];
    for (size_t i = 0; i < part.size(); ++i) {
      const auto* leaf = dynamic_cast<const QuantileLeaf*>(&part.leaf(i));
      if (leaf == nullptr) continue;
      if (rest && !find_extreme(leaf->probability(), part.design().size(), confidence)) continue;
      leaves.push_back({index, i, limits_of(*leaf, part.design(), confidence)});
    }
  }
  Evaluator observed = evaluate_observed(bootstrap.plan(), false, bootstrap.workers().progress());
  return [=, &scale, evaluator = std::move(observed), estimate = bootstrap.estimate(),
          keep_alive = bootstrap.shared_plan()](double p) mutable {
    const double direction = p < 0.5 ? -1 : 1;
    Limit limit = rest ? rest(p) : Limit{estimate};
    std::vector<double> reached = {limit.value};
    for (const auto& [part, leaf, limits] : leaves) {
      double& input = evaluator.leaf(part, leaf)[0];
      const double own = input;
      double furthest = estimate;
      for (const double end : {limits(p).value, limits(1 - p).value}) {
        input = end;
        evaluator.run(1);
        const double value = evaluator.values()[0];
        if (direction * value > direction * furthest) furthest = value;
        if (std::isnan(value)) furthest = direction * kInfinity;
      }
      input = own;
      reached.push_back(furthest);
    }
    std::erase(reached, estimate);
    limit.value =
        reached.size() == 1 ? reached[0] : combined_limit(estimate, reached, direction, scale);
    return limit;
  };
}

Proportion proportion_of(const Part& part, const Confidence& confidence) {
  const Values& values = part.variable(0).values();
  const Design& design = part.design();
  const double successes = design.counts.empty() ? total(values) : dot(values, design.counts);
  return Proportion{successes / design.size(),
                    effective_size(design, {values.begin(), values.end()}, confidence)};
}

}  // namespace restrap
