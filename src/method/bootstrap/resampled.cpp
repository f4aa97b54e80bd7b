#include "method/bootstrap/resampled.hpp"

namespace restrap {

const Replicates& Resampled::replicates_with_errors() {
  return replicates_ && !replicates_->errors.empty() ? *replicates_
                                                     : replicates_.emplace(draw(true));
}

const Replicates& Resampled::replicates() {
  return replicates_ ? *replicates_ : replicates_.emplace(draw(false));
}

const SharedDistribution& Resampled::distribution() {
  if (!distribution_) distribution_ = std::make_shared<const Distribution>(replicates().values);
  return distribution_;
}

const Moments& Resampled::moments() {
  if (!moments_) moments_ = moments_of(distribution()->finite());
  return *moments_;
}

}  // namespace restrap
