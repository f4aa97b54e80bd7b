#pragma once

#include <functional>
#include <memory>
#include <span>

#include "design/permutations/arrangements.hpp"
#include "engine/routes/summands.hpp"
#include "statistic/evaluator.hpp"

namespace restrap {

/// Fills the leaves of a one-part plan from the units that are in a group, lane by lane.
/// Each thread calls its own copy.
using GroupRoute = std::function<void(std::span<const Members>, size_t lanes, Evaluator&)>;

/// One group of a pooled sample, whose design has a single stratum.
struct GroupJob {
  const Part& part;
  size_t units;  ///< in the group
  bool errors;
  Progress& progress;
};

// Each of these is empty where it does not apply.
GroupRoute group_order_route(const GroupJob& job);
GroupRoute group_wide_route(const GroupJob& job);
/// Always applies, and is the standard that the others are tested against.
GroupRoute group_general_route(const GroupJob& job);

/// The statistic of one group under each arrangement, on the fastest route.
class GroupStatistic {
 public:
  GroupStatistic(const Plan& plan, size_t units, bool errors, Progress& progress);

  const Evaluator& operator()(Arrangements& arrangements, size_t group);
  const Evaluator& operator()(std::span<const Members> members, size_t lanes);
  /// What it sums over the group, if that is all that it needs.
  std::span<const Summand> summands() const {
    return sums_ ? sums_->summands() : std::span<const Summand>();
  }
  /// A rough cost for one arrangement, from the size of the problem alone.
  double nanoseconds() const { return nanoseconds_; }

 private:
  const Evaluator& of_sums(std::span<const LaneValues> sums, size_t lanes);

  Evaluator evaluator_;
  double units_;
  std::shared_ptr<const Summands> sums_;
  std::vector<LaneValues> member_sums_;
  GroupRoute route_;  ///< for anything else
  double nanoseconds_;
};

}  // namespace restrap
