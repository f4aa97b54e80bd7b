#pragma once

#include <optional>

#include "inference/limits.hpp"

namespace restrap {

/// An estimate and its replicates: all that a named interval or a bootstrap test needs, whatever
/// drew them. Each part is worked out when it is first asked for.
class Resampled {
 public:
  virtual ~Resampled() = default;

  double estimate() const { return estimate_; }
  /// Call this first if the errors will be needed, so that the resamples are drawn only once.
  const Replicates& replicates_with_errors();
  const Replicates& replicates();
  bool has_replicates() const { return replicates_.has_value(); }
  const SharedDistribution& distribution();
  /// Of the finite replicates.
  const Moments& moments();
  /// Replicates this close to the estimate tie with it.
  double tolerance() { return tie_tolerance(estimate_, moments().deviation); }

  /// The standard error without resampling, which the replicates' own errors stand for.
  virtual double analytic_error() = 0;
  /// The classical interval.
  virtual Limits student() = 0;
  /// BCa's.
  virtual double acceleration() = 0;
  /// The double bootstrap's interval, where resamples can themselves be resampled.
  virtual Limits calibrated() { return open_limits(); }
  /// The share of the units that a subsample holds; 0 for a bootstrap.
  virtual double subsampled_share() const { return 0; }
  /// The value that the replicates estimate.
  virtual double centre() { return estimate_; }

 protected:
  explicit Resampled(double estimate) : estimate_(estimate) {}
  Resampled(Resampled&&) = default;

  virtual Replicates draw(bool errors) = 0;

 private:
  double estimate_;
  std::optional<Replicates> replicates_;
  SharedDistribution distribution_;
  std::optional<Moments> moments_;
};

/// Replicates that were drawn already, with their errors: of a coefficient, or of merged sums.
class AlreadyResampled final : public Resampled {
 public:
  AlreadyResampled(Replicates drawn, double estimate, double error, Limits student,
                   double acceleration = 0)
      : Resampled(estimate),
        drawn_(std::move(drawn)),
        error_(error),
        student_(std::move(student)),
        acceleration_(acceleration) {}

  double analytic_error() override { return error_; }
  Limits student() override { return student_; }
  double acceleration() override { return acceleration_; }

 private:
  Replicates draw(bool /*errors*/) override { return std::move(drawn_); }

  Replicates drawn_;
  double error_;
  Limits student_;
  double acceleration_;
};

}  // namespace restrap
