#include "engine/routes/route.hpp"

#include "engine/routes/callback.hpp"

namespace restrap {
namespace {

// A hundred rows are counted faster than their order statistics are drawn.
Route order_route_if_large(const PartJob& job) {
  const Design& design = job.part.design();
  return design.rows > 100 || !design.counts.empty() ? order_route(job) : Route();
}

struct Shortcut {
  Route (*make)(const PartJob&);
  unsigned needs;  ///< the parts that a design must have
  unsigned takes;  ///< and those that it may have besides
};

constexpr unsigned kAnyUnits = kStrata | kClusters | kCounts;

// The fastest come first.
constexpr Shortcut kShortcuts[] = {
    {sums_route, 0, kAnyUnits},
    {block_sums_route, kBlocks, kAnyUnits},
    {subsample_sums_route, kSubsamples, kAnyUnits | kBlocks},
    {weighted_sums_route, 0, kAnyUnits | kRealWeights},
    {order_route_if_large, 0, kCounts},
    {band_route, kBlocks, kStrata},
    {band_route, kClusters, kStrata},
    {ranked_route, 0, kStrata | kClusters},
    {callback_route, 0, kAnyUnits | kBlocks | kSubsamples},
    {wide_route, 0, kStrata | kClusters | kBlocks | kSubsamples},
};

}  // namespace

Route fastest_route(const PartJob& job) {
  const Design& design = job.part.design();
  for (const auto [make, needs, takes] : kShortcuts) {
    if ((design.parts() & needs) != needs || !design.has_only(needs | takes)) continue;
    if (Route route = make(job)) return route;
  }
  return general_route(job);
}

Route bootstrap_route(const Plan& plan, const Key& key, bool errors, Progress& progress,
                      const std::function<Route(const PartJob&)>& choose) {
  std::vector<Route> routes;
  for (const Part& part : plan.parts())
    routes.push_back(choose({part, routes.size(), key.child(routes.size()), errors, progress}));
  return [routes = std::move(routes)](Batch batch, Evaluator& evaluator) {
    for (const Route& route : routes) route(batch, evaluator);
  };
}

}  // namespace restrap
