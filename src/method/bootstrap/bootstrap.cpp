#include "method/bootstrap/bootstrap.hpp"

#include "engine/routes/observed.hpp"

namespace restrap {

Bootstrap::Bootstrap(std::shared_ptr<const Plan> plan, const Key& key, size_t resamples,
                     Workers workers)
    : Resampled(observe(*plan, false, workers.progress()).value),
      plan_(std::move(plan)),
      key_(key),
      resamples_(resamples),
      workers_(workers) {}

double Bootstrap::analytic_error() {
  if (!analytic_error_) analytic_error_ = observe(*plan_, true, workers_.progress()).error;
  return *analytic_error_;
}

double Bootstrap::degrees_of_freedom() {
  const Parts& parts = plan().parts();
  if (parts.size() == 1 || analytic_error() == 0) return parts[0].design().degrees_of_freedom();
  Evaluator observed = evaluate_observed(plan(), true, workers().progress());
  double inverse = 0;
  for (size_t part = 0; part < parts.size(); ++part) {
    const auto slope = [&](size_t leaf) {
      return observed.slope(part, leaf)[0] / observed.errors()[0];
    };
    double share = 0;  // of the variance
    for (size_t a = 0; a < parts[part].size(); ++a) {
      for (size_t b = 0; b <= a; ++b) {
        share += (a == b ? 1 : 2) * slope(a) * (slope(b) * observed.covariance(part, a, b)[0]);
      }
    }
    inverse += square(share) / parts[part].design().degrees_of_freedom();
  }
  return 1 / inverse;
}

double Bootstrap::acceleration() {
  return jackknife_of(leave_one_out(*plan_, true, workers_.progress())).acceleration;
}

double Bootstrap::subsampled_share() const {
  size_t picked = 0;
  size_t units = 0;
  for (const Part& part : plan_->parts()) {
    units += part.design().units();
    picked += part.design().subsample_size();
  }
  return static_cast<double>(picked) / static_cast<double>(units);
}

double Bootstrap::centre() {
  for (const Part& part : plan_->parts()) {
    const Design& design = part.design();
    for (size_t stratum = 1; design.scheme.subsample > 0 && stratum < design.strata.size();
         ++stratum) {
      if (design.subsample_of(stratum) * design.strata[0].size() !=
          design.subsample_of(0) * design.strata[stratum].size()) {
        return moments().mean;
      }
    }
  }
  return estimate();
}

Bootstrap Bootstrap::redesigned(const std::function<void(Design&, size_t)>& change) const {
  std::vector<Sample> samples = plan_->samples();
  for (size_t part = 0; part < samples.size(); ++part) change(samples[part].design, part);
  return {std::make_shared<const Plan>(std::move(samples), plan_->recipe()), key_, resamples_,
          workers_};
}

}  // namespace restrap
