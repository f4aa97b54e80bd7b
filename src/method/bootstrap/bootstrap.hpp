#pragma once

#include <memory>
#include <optional>

#include "engine/resample.hpp"
#include "method/bootstrap/resampled.hpp"

namespace restrap {

inline constexpr size_t kInnerResamples = 1024;

/// One bootstrap of a plan.
class Bootstrap final : public Resampled {
 public:
  Bootstrap(std::shared_ptr<const Plan> plan, const Key& key, size_t resamples, Workers workers);

  const Plan& plan() const { return *plan_; }
  const std::shared_ptr<const Plan>& shared_plan() const { return plan_; }
  const Key& key() const { return key_; }
  size_t resamples() const { return resamples_; }
  const Workers& workers() const { return workers_; }

  /// By the delta method.
  double analytic_error() override;
  /// Of that error, by Welch and Satterthwaite's rule.
  double degrees_of_freedom();
  Limits student() override { return t_limits(estimate(), analytic_error(), degrees_of_freedom()); }
  double acceleration() override;
  Limits calibrated() override;
  double subsampled_share() const override;
  /// The estimate, except for subsamples that hold the strata in other proportions than the data.
  double centre() override;

  /// The same statistic under another design. `change` edits each part's, given the part's index.
  Bootstrap redesigned(const std::function<void(Design&, size_t)>& change) const;

 private:
  Replicates draw(bool errors) override {
    return resample(*plan_, key_, resamples_, errors, workers_);
  }

  std::shared_ptr<const Plan> plan_;
  Key key_;
  size_t resamples_;
  Workers workers_;

  std::optional<double> analytic_error_;
};

}  // namespace restrap
