#include "procedure/bootstrap.hpp"

#include "route/observed.hpp"

namespace restrap {

Bootstrap::Bootstrap(std::shared_ptr<const Plan> plan, const Key& key, size_t resamples,
                     Workers workers)
    : plan_(std::move(plan)),
      key_(key),
      resamples_(resamples),
      workers_(workers),
      estimate_(observe(*plan_, false, workers.progress()).value) {}

double Bootstrap::analytic_error() {
  if (!analytic_error_) analytic_error_ = observe(*plan_, true, workers_.progress()).error;
  return *analytic_error_;
}

const Replicates& Bootstrap::draw(bool errors) {
  return replicates_.emplace(resample(*plan_, key_, resamples_, errors, workers_));
}

const Replicates& Bootstrap::replicates_with_errors() {
  return replicates_ && !replicates_->errors.empty() ? *replicates_ : draw(true);
}

const Replicates& Bootstrap::replicates() { return replicates_ ? *replicates_ : draw(false); }

const SharedDistribution& Bootstrap::distribution() {
  if (!distribution_) distribution_ = std::make_shared<const Distribution>(replicates().values);
  return distribution_;
}

const Moments& Bootstrap::moments() {
  if (!moments_) moments_ = moments_of(distribution()->finite());
  return *moments_;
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
  return estimate_;
}

Bootstrap Bootstrap::redesigned(const std::function<void(Design&, size_t)>& change) const {
  std::vector<Sample> samples = plan_->samples();
  for (size_t part = 0; part < samples.size(); ++part) change(samples[part].design, part);
  return {std::make_shared<const Plan>(std::move(samples), plan_->recipe()), key_, resamples_,
          workers_};
}

}  // namespace restrap
