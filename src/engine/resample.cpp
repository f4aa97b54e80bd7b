#include "engine/resample.hpp"

#include <algorithm>
#include <cmath>

#include "engine/extracts.hpp"
#include "engine/gpu/bootstrap.hpp"

#include "design/schemes/wide_batch.hpp"
#include "statistic/leaves/sum_leaf.hpp"
#include "statistic/reshape.hpp"

namespace restrap {
namespace {

// The same observations as counts or as rows, if the other form is much faster to resample.
// A binomial for a row's count costs as much as this many rows drawn the usual way.
std::optional<Sample> cheaper_form(const Part& part) {
  const Design& design = part.design();
  const bool only_quantiles = design.is_simple() && !part.quantiles_of_one_variable().empty();
  if (!design.draws_units() || design.clustered() || only_quantiles) return std::nullopt;
  const bool only_sums = !part.leaves_if_all<SumLeaf>().empty();
  const double rows_per_binomial = only_sums ? 600 : 120;
  const auto most = static_cast<size_t>(design.size() / rows_per_binomial);
  if (design.rows <= most) return std::nullopt;
  if (auto merged = most > 2 ? merge_equal_rows(part.sample(), most) : std::nullopt) return merged;
  if (design.counts.empty()) return std::nullopt;
  const double most_expanded = only_sums ? 1e7 : WideBatch::kMostUnits;
  if (design.size() > most_expanded) return std::nullopt;
  return expand_counts(part.sample());
}

// Empty if the plan is as cheap as it gets.
std::vector<Sample> cheaper_samples(const Plan& plan) {
  std::vector<Sample> samples;
  for (size_t part = 0; part < plan.parts().size() && plan.kind() != Leaf::Kind::opaque; ++part) {
    auto cheaper = cheaper_form(plan.parts()[part]);
    if (!cheaper) continue;
    if (samples.empty()) samples = plan.samples();
    samples[part] = *std::move(cheaper);
  }
  return samples;
}

}  // namespace

Estimator estimator_of(const Plan& plan, Route route, bool errors) {
  return [route = std::move(route), evaluator = Evaluator(plan, errors)](
             Batch batch, std::span<const BatchOutput> outputs) mutable {
    route(batch, evaluator);
    evaluator.run(batch.lanes);
    const auto [values, own_errors] = outputs[0];
    std::copy_n(evaluator.values().begin(), values.size(), values.begin());
    std::copy_n(evaluator.errors().begin(), own_errors.size(), own_errors.begin());
  };
}

Replicates resample(const Plan& plan, const Key& key, size_t count, bool errors,
                    const Workers& workers) {
  std::vector<Sample> samples = cheaper_samples(plan);
  std::optional<Plan> reshaped;
  const Plan& cheapest =
      samples.empty() ? plan : reshaped.emplace(std::move(samples), plan.recipe());

  Progress& progress = workers.progress();
  if (workers.gpu() != nullptr && GpuBootstrap::serves(plan)) {
    GpuBootstrap bootstrap(cheapest, key, batches_of(count), errors, workers);
    return std::move(replicate(estimator_of(cheapest, bootstrap.route(), errors),
                               {1, count, errors}, workers, [&] { return bootstrap.next(); })[0]);
  }
  const Estimator estimator =
      Extracts::pay(cheapest, errors)
          ? Extracts(cheapest, key, progress)
          : estimator_of(cheapest, bootstrap_route(cheapest, key, errors, progress), errors);
  const size_t rows = plan.rows();
  return std::move(replicate(
      estimator, {1, count, errors, static_cast<double>(rows), rows > 100'000}, workers)[0]);
}

}  // namespace restrap
