#pragma once

#include <memory>
#include <optional>

#include "engine/replicates.hpp"
#include "inference/limits.hpp"

namespace restrap {

/// One bootstrap of a plan. Each part of it is worked out when it is first asked for.
class Bootstrap {
 public:
  Bootstrap(std::shared_ptr<const Plan> plan, const Key& key, size_t resamples, Workers workers);

  const Plan& plan() const { return *plan_; }
  const std::shared_ptr<const Plan>& shared_plan() const { return plan_; }
  const Key& key() const { return key_; }
  size_t resamples() const { return resamples_; }
  const Workers& workers() const { return workers_; }

  double estimate() const { return estimate_; }
  /// The estimate's standard error by the delta method, without resampling.
  double analytic_error();
  /// Call this first if the errors will be needed, so that the resamples are drawn only once.
  const Replicates& replicates_with_errors();
  const Replicates& replicates();
  bool has_replicates() const { return replicates_.has_value(); }
  const SharedDistribution& distribution();
  /// Of the finite replicates.
  const Moments& moments();
  /// Replicates this close to the estimate tie with it.
  double tolerance() { return tie_tolerance(estimate_, moments().deviation); }

  /// The share of the units that a subsample holds; 0 for a bootstrap.
  double subsampled_share() const;
  /// The value that the replicates estimate. It is the estimate, except for subsamples that hold
  /// the strata in other proportions than the data does.
  double centre();

  /// The same statistic under another design. `change` edits each part's, given the part's index.
  Bootstrap redesigned(const std::function<void(Design&, size_t)>& change) const;

 private:
  const Replicates& draw(bool errors);

  std::shared_ptr<const Plan> plan_;
  Key key_;
  size_t resamples_;
  Workers workers_;
  double estimate_;
  std::optional<double> analytic_error_;
  std::optional<Replicates> replicates_;
  SharedDistribution distribution_;
  std::optional<Moments> moments_;
};

}  // namespace restrap
