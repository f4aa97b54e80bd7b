#include "method/bootstrap/methods.hpp"
#include <algorithm>

#include <array>
#include <cmath>

#include "engine/routes/observed.hpp"

namespace restrap {
namespace {

constexpr std::array<Method, 7> kMethods = {{
    {"percentile", [](Resampled& b) { return percentile_limits(b.distribution()); }},
    {"basic", [](Resampled& b) { return basic_limits(b.distribution(), b.estimate()); }},
    {"normal",
     [](Resampled& b) {
       return normal_limits(b.moments(), b.distribution()->size(), b.estimate());
     }},
    {"t", [](Resampled& b) { return b.student(); }},
    {"bca", bca_method},
    {"studentized", [](Resampled& b) { return studentized_method(b, kPlainScale); }, true},
    {"double", [](Resampled& b) { return b.calibrated(); }, false, kInnerResamples},
}};

}  // namespace

std::span<const Method> interval_methods() { return kMethods; }

const Method* find_method(std::string_view name) {
  const auto* found = std::ranges::find(kMethods, name, &Method::name);
  return found == kMethods.end() ? nullptr : found;
}

Limits bca_method(Resampled& bootstrap) {
  // First, so that a cluster's workers stop before the jackknife.
  const SharedDistribution& replicates = bootstrap.distribution();
  return bca_limits(replicates,
                    replicates->share_below(bootstrap.estimate(), bootstrap.tolerance()),
                    bootstrap.acceleration());
}

Limits studentized_method(Resampled& bootstrap, const Scale& scale, Sides sides) {
  const Replicates& replicates = bootstrap.replicates_with_errors();
  // A subsample strays less from its own population, by the finite-population factor.
  const double error = bootstrap.analytic_error() / std::sqrt(1 - bootstrap.subsampled_share());
  return studentized_limits(replicates.values, replicates.errors, bootstrap.estimate(), error,
                            bootstrap.tolerance(), scale, sides, bootstrap.centre());
}

Limits t_method_on(Bootstrap& bootstrap, const Scale& scale, double error) {
  const double estimate = bootstrap.estimate();
  const Limits limits = t_limits(scale.forward(estimate), error * scale.slope(estimate),
                                 bootstrap.degrees_of_freedom());
  return [limits, &scale](double p) { return Limit{scale.back(limits(p).value)}; };
}

Limits jackknife_t_method(Bootstrap& bootstrap, const Scale& scale) {
  const Jackknife jackknife = jackknife_estimates(bootstrap.plan(), bootstrap.workers().progress());
  return t_method_on(bootstrap, scale,
                     jackknife.undefined == 0 && jackknife.error > 0 ? jackknife.error : kInfinity);
}

}  // namespace restrap
