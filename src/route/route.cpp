#include "route/route.hpp"

#include "route/callback.hpp"

namespace restrap {

Route bootstrap_route(const Plan& plan, const Key& key, bool errors, Progress& progress) {
  std::vector<Route> routes;
  for (const Part& part : plan.parts()) {
    const PartJob job{part, routes.size(), key.child(routes.size()), errors, progress};
    Route& route = routes.emplace_back();
    for (const auto make : {sums_route, block_sums_route, subsample_sums_route, order_route,
                            band_route, ranked_route, callback_route, general_route}) {
      if (!route) route = make(job);
    }
  }
  return [routes = std::move(routes)](Batch batch, Evaluator& evaluator) {
    for (const Route& route : routes) route(batch, evaluator);
  };
}

}  // namespace restrap
