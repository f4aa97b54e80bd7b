#include "engine/replicates.hpp"

#include <algorithm>
#include <cmath>

#include "engine/extracts.hpp"
#include "engine/gpu/bootstrap.hpp"
#include "engine/spread.hpp"
#include "scheme/wide_batch.hpp"
#include "statistic/reshape.hpp"
#include "statistic/sum_leaf.hpp"

namespace restrap {
namespace {

// Scans go by rank, which beyond the cache is far faster if the rows lie in that order.
std::optional<Sample> in_order_if_large(const Part& part) {
  const Design& design = part.design();
  if (design.rows < kRowsBeyondTheCache || !design.is_simple()) return std::nullopt;
  const Variable& last = part.variable(part.sample().columns.size() - 1);
  if (std::ranges::is_sorted(last.values())) return std::nullopt;
  return of_units(part.sample(), last.ranking().order, design.strata);
}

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
  if (design.counts.empty()) return only_sums ? std::nullopt : in_order_if_large(part);
  const double most_expanded = only_sums ? 1e7 : WideBatch::kMostUnits;
  if (design.size() > most_expanded) return std::nullopt;
  return expand_counts(part.sample());
}

// Sets one batch of the replicates, and counts each as `rows` of progress.
template <class Fill>
Workers::Job filler(Fill fill, size_t rows, Progress& progress, Replicates& replicates) {
  return [&, fill = std::move(fill), rows](size_t index) mutable {
    const auto values = items_of({index, index + 1}, kLanes, replicates.values);
    fill(Batch{index, values.size()}, values,
         items_of({index, index + 1}, kLanes, replicates.errors));
    progress.advance(static_cast<double>(rows * values.size()));
  };
}

auto by_route(const Plan& plan, Route route, bool with_errors) {
  return [route = std::move(route), evaluator = Evaluator(plan, with_errors)](
             Batch batch, std::span<double> values, std::span<double> errors) mutable {
    route(batch, evaluator);
    evaluator.run(batch.lanes);
    std::copy_n(evaluator.values().begin(), values.size(), values.begin());
    std::copy_n(evaluator.errors().begin(), errors.size(), errors.begin());
  };
}

void fill_on_gpu(const Plan& plan, const Key& key, size_t batches, const Workers& workers,
                 Replicates& replicates) {
  const bool errors = !replicates.errors.empty();
  GpuBootstrap bootstrap(plan, key, batches, errors, workers);
  const auto fill =
      filler(by_route(plan, bootstrap.route(), errors), 0, workers.progress(), replicates);
  for (Range window{}; (window = bootstrap.next()).size() > 0;)
    workers.for_each(window.size(), false, [fill, window](size_t i) { fill(window.begin + i); });
}

void fill_here(const Plan& plan, const Key& key, size_t batches, size_t rows,
               const Workers& workers, Replicates& replicates) {
  const bool errors = !replicates.errors.empty();
  Progress& progress = workers.progress();
  const Workers::Job fill =
      Extracts::pay(plan, errors)
          ? filler(Extracts(plan, key, progress), rows, progress, replicates)
          : filler(by_route(plan, bootstrap_route(plan, key, errors, progress), errors), rows,
                   progress, replicates);
  spread(workers, batches, rows > 100'000, fill, [&](Range some, Transfer& transfer) {
    transfer.items(items_of(some, kLanes, replicates.values));
    transfer.items(items_of(some, kLanes, replicates.errors));
  });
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

Replicates resample(const Plan& plan, const Key& key, size_t count, bool errors,
                    const Workers& workers) {
  if (workers.gpu() != nullptr) GpuBootstrap::check(plan, workers);
  std::vector<Sample> samples = cheaper_samples(plan);
  std::optional<Plan> reshaped;
  const Plan& cheapest =
      samples.empty() ? plan : reshaped.emplace(std::move(samples), plan.recipe());

  Replicates replicates{std::vector<double>(count), std::vector<double>(errors ? count : 0)};
  const size_t batches = batches_of(count);
  if (workers.gpu() != nullptr) {
    fill_on_gpu(cheapest, key, batches, workers, replicates);
  } else {
    fill_here(cheapest, key, batches, plan.rows(), workers, replicates);
  }
  return replicates;
}

}  // namespace restrap
