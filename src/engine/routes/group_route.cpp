#include "engine/routes/group_route.hpp"

#include "engine/routes/callback.hpp"
#include "engine/routes/wide.hpp"

namespace restrap {

namespace {

// Eight bits as eight bytes.
WideCounts counts_of(uint64_t bits) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  return {((bits * kOnes & 0x8040201008040201) + 0x7F * kOnes) >> 7U & kOnes};
}

}  // namespace

GroupRoute group_wide_route(const GroupJob& job) {
  if (job.part.kind() == Leaf::Kind::opaque) return {};
  return [job, draw = WideDraw(job.part.design()),
          evaluate = WideEvaluator(job.part, 0, job.progress), counts = std::vector<WideCounts>()](
             std::span<const Members> members, size_t lanes, Evaluator& evaluator) mutable {
    counts.resize(members.size());
    for (size_t first = 0; first < lanes; first += kWide) {
      job.progress.poll();
      // Lanes past the last must hold some arrangement too, so they repeat the first.
      const uint64_t spare = lanes - first < kWide ? 0xFFU << (lanes - first) & 0xFFU : 0;
      for (size_t unit = 0; unit < members.size(); ++unit) {
        const uint64_t bits = members[unit] >> first & 0xFFU;
        counts[unit] = counts_of((bits & ~spare) | ((0 - (bits & 1U)) & spare));
      }
      draw.hold(counts, job.units);
      evaluate(draw, first, evaluator);
    }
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
    : evaluator_(plan, errors), units_(static_cast<double>(units)) {
  const Part& part = plan.parts()[0];
  const GroupJob job{part, units, errors, progress};
  const auto rows = static_cast<double>(part.design().rows);
  const auto leaves = static_cast<double>(part.size()) * (errors ? 3 : 1);
  if (const auto sums = part.leaves_if_all<SumLeaf>(); !sums.empty()) {
    sums_ = std::make_shared<const Summands>(sums, part.design(), errors);
    nanoseconds_ = leaves * (1 + 0.05 * static_cast<double>(part.design().units()));
  } else if ((route_ = group_order_route(job))) {
    nanoseconds_ = leaves * (25 + (errors ? 1 : 0.1) * rows);
  } else if ((route_ = group_wide_route(job))) {
    nanoseconds_ = leaves * (20 + 0.5 * rows);
  } else {
    route_ = group_callback_route(job);
    if (!route_) route_ = group_general_route(job);
    const double calls = 20 * (errors ? rows / 3 : 1);
    nanoseconds_ = calls * leaves * (40 + 1.5 * rows);
  }
}

const Evaluator& GroupStatistic::operator()(Arrangements& arrangements, size_t group) {
  if (sums_) return of_sums(arrangements.sums(group, summands()), arrangements.lanes());
  return (*this)(arrangements.members(group), arrangements.lanes());
}

const Evaluator& GroupStatistic::operator()(std::span<const Members> members, size_t lanes) {
  if (sums_) {
    member_sums_.assign(summands().size(), {});
    add_member_sums(members, summands(), member_sums_);
    return of_sums(member_sums_, lanes);
  }
  route_(members, lanes, evaluator_);
  evaluator_.run(lanes);
  return evaluator_;
}

const Evaluator& GroupStatistic::of_sums(std::span<const LaneValues> sums, size_t lanes) {
  sums_->add_stratum(sums, units_, true, 0, evaluator_);
  evaluator_.run(lanes);
  return evaluator_;
}

}  // namespace restrap
