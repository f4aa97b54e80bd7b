#include "procedure/methods.hpp"

#include <array>
#include <cmath>

#include "procedure/double_bootstrap.hpp"
#include "route/observed.hpp"

namespace restrap {
namespace {

constexpr std::array<Method, 7> kMethods = {{
    {"percentile", [](Bootstrap& b) { return percentile_limits(b.distribution()); }},
    {"basic", [](Bootstrap& b) { return basic_limits(b.distribution(), b.estimate()); }},
    {"normal",
     [](Bootstrap& b) {
       return normal_limits(b.moments(), b.distribution()->size(), b.estimate());
     }},
    {"t", t_method},
    {"bca", bca_method},
    {"studentized", [](Bootstrap& b) { return studentized_method(b, kPlainScale); }, true},
    {"double", double_method, false, kInnerResamples},
}};

}  // namespace

std::span<const Method> interval_methods() { return kMethods; }

Limits bca_method(Bootstrap& bootstrap) {
  // First, so that a cluster's workers stop before the jackknife.
  const SharedDistribution& replicates = bootstrap.distribution();
  const Jackknife jackknife =
      jackknife_of(leave_one_out(bootstrap.plan(), true, bootstrap.workers().progress()));
  return bca_limits(replicates,
                    replicates->share_below(bootstrap.estimate(), bootstrap.tolerance()),
                    jackknife.acceleration);
}

Limits studentized_method(Bootstrap& bootstrap, const Scale& scale, Sides sides) {
  const Replicates& replicates = bootstrap.replicates_with_errors();
  // A subsample strays less from its own population, by the finite-population factor.
  const double error = bootstrap.analytic_error() / std::sqrt(1 - bootstrap.subsampled_share());
  return studentized_limits(replicates.values, replicates.errors, bootstrap.estimate(), error,
                            bootstrap.tolerance(), scale, sides, bootstrap.centre());
}

Limits t_method(Bootstrap& bootstrap) {
  return t_limits(bootstrap.estimate(), bootstrap.analytic_error(), degrees_of_freedom(bootstrap));
}

Limits t_method_on(Bootstrap& bootstrap, const Scale& scale, double error) {
  const double estimate = bootstrap.estimate();
  const Limits limits = t_limits(scale.forward(estimate), error * scale.slope(estimate),
                                 degrees_of_freedom(bootstrap));
  return [limits, &scale](double p) { return Limit{scale.back(limits(p).value)}; };
}

Limits jackknife_t_method(Bootstrap& bootstrap, const Scale& scale) {
  const Jackknife jackknife = jackknife_estimates(bootstrap.plan(), bootstrap.workers().progress());
  return t_method_on(bootstrap, scale,
                     jackknife.undefined == 0 && jackknife.error > 0 ? jackknife.error : kInfinity);
}

double degrees_of_freedom(Bootstrap& bootstrap) {
  const Parts& parts = bootstrap.plan().parts();
  if (parts.size() == 1 || bootstrap.analytic_error() == 0)
    return parts[0].design().degrees_of_freedom();
  Evaluator observed = evaluate_observed(bootstrap.plan(), true, bootstrap.workers().progress());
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

}  // namespace restrap
