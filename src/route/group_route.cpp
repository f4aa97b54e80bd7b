#include "route/group_route.hpp"

#include "route/callback.hpp"
#include "route/route.hpp"
#include "route/sum_features.hpp"

namespace restrap {

GroupRoute group_sums_route(const GroupJob& job) {
  const auto leaves = job.part.leaves_if_all<SumLeaf>();
  if (leaves.empty()) return {};
  return [units = static_cast<double>(job.units), sums = std::vector<LaneValues>(),
          shared = std::make_shared<const SumFeatures>(leaves, job.part.design(), job.errors)](
             std::span<const Members> members, size_t, Evaluator& evaluator) mutable {
    sums.assign(shared->features().size(), {});
    add_member_sums(members, shared->features(), sums);
    shared->add_stratum(sums, units, true, 0, evaluator);
  };
}

GroupRoute group_general_route(const GroupJob& job) {
  return [job, draw = Draw(job.part.design()), evaluate = DrawEvaluator()](
             std::span<const Members> members, size_t lanes, Evaluator& evaluator) mutable {
    for (size_t lane = 0; lane < lanes; ++lane) {
      member_weights(members, lane, draw.unit_weights());
      draw.settle();
      evaluate(job.part, 0, draw, lane, evaluator, job.progress);
    }
  };
}

GroupStatistic::GroupStatistic(const Plan& plan, size_t units, bool errors, Progress& progress)
    : evaluator_(plan, errors) {
  const Part& part = plan.parts()[0];
  const GroupJob job{part, units, errors, progress};
  const auto rows = static_cast<double>(part.design().rows);
  const auto leaves = static_cast<double>(part.size()) * (errors ? 3 : 1);
  if ((route_ = group_sums_route(job))) {
    nanoseconds_ = leaves * (1 + 0.05 * static_cast<double>(part.design().units()));
  } else if ((route_ = group_order_route(job))) {
    nanoseconds_ = leaves * (25 + (errors ? 1 : 0.1) * rows);
  } else {
    route_ = group_callback_route(job);
    if (!route_) route_ = group_general_route(job);
    const double calls = plan.kind() == Leaf::Kind::opaque ? 20 * (errors ? rows / 3 : 1) : 1;
    nanoseconds_ = calls * leaves * (40 + 1.5 * rows);
  }
}

const Evaluator& GroupStatistic::operator()(std::span<const Members> members, size_t lanes) {
  route_(members, lanes, evaluator_);
  evaluator_.run(lanes);
  return evaluator_;
}

}  // namespace restrap
