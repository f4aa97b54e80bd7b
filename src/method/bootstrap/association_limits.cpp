#include "method/bootstrap/association_limits.hpp"

#include <algorithm>
#include <cmath>

#include "base/random/probability.hpp"
#include "engine/routes/observed.hpp"
#include "statistic/aggregate.hpp"

namespace restrap {
namespace {

using Kind = Traits::Kind;

// Between the delta method's, which is too small in small samples, and the jackknife's, which is
// then too large.
double robust_error(Bootstrap& bootstrap, const Scale& scale, double n) {
  const double estimate = bootstrap.estimate();
  LeaveOneOut left_out = leave_one_out(bootstrap.plan(), false, bootstrap.workers().progress());
  for (double& change : left_out.strata[0].changes)
    change = scale.forward(estimate + change) - scale.forward(estimate);
  const double jackknife = jackknife_of(std::move(left_out)).error;
  const double delta = bootstrap.analytic_error() * scale.slope(estimate);
  if (!(jackknife > 0 && delta > 0)) return std::max(0.0, delta);
  return jackknife * std::pow(delta / jackknife, 2 / n);
}

}  // namespace

// The sinh of the error in Fisher's z, times the root of n - 2, is nearly Student's t (Samiuddin,
// 1970). Rank correlations move in steps, so half a step is taken off a perfect one, and off any of
// Spearman's, whose spread also grows with its true value (Bonett and Wright, 2000).
Limits correlation_limits(Bootstrap& bootstrap, Kind kind) {
  const double n = bootstrap.plan().parts()[0].design().degrees_of_freedom() + 1;
  const double r = bootstrap.estimate();
  if (n < 3) return open_limits();
  const double half_step = kind == Kind::spearman                      ? 6 / (n * n * n - n)
                           : kind == Kind::kendall && std::abs(r) == 1 ? 2 / (n * n - n)
                                                                       : 0;
  const double centre = std::copysign(std::max(0.0, std::abs(r) - half_step), r);
  if (std::abs(centre) == 1) return [r](double) { return Limit{r}; };
  const double error = kind == Kind::pearson
                           ? robust_error(bootstrap, kFisherScale, n)
                           : bootstrap.analytic_error() * kFisherScale.slope(centre) * (n - 2) / n;
  const double widening = error * std::sqrt(std::max(0.0, n - 3));
  return [=](double p) {
    const double margin = std::asinh(student_quantile(p, n - 2) / std::sqrt(n - 2));
    double end = centre;
    for (int step = 0; step < (kind == Kind::spearman ? 8 : 1); ++step) {
      const double if_normal = kind == Kind::spearman  ? std::sqrt(1 + end * end / 2)
                               : kind == Kind::kendall ? std::sqrt((4 * n + 10) / (9 * n))
                                                       : 1;
      end = std::tanh(std::atanh(centre) + margin * std::max(if_normal, widening));
    }
    return Limit{end};
  };
}

Limits slope_limits(Bootstrap& bootstrap) {
  const double n = bootstrap.plan().parts()[0].design().size();
  if (n < 3) return open_limits();
  const Plan unexplained(bootstrap.plan().samples(), [&](Parts& parts) {
    const Variable& y = parts[0].variable(0);
    const Variable& x = parts[0].variable(parts[0].sample().columns.size() - 1);
    const Term spreads = aggregates::sd(parts[0], {y, y, 0}) / aggregates::sd(parts[0], {x, x, 0});
    const Term r = aggregates::cor(parts[0], {y, x, 0});
    return spreads * sqrt((1.0 - r * r) / (n - 2));
  });
  const double if_normal = observe(unexplained, false, bootstrap.workers().progress()).value;
  return t_limits(bootstrap.estimate(),
                  std::max(robust_error(bootstrap, kPlainScale, n), if_normal), n - 2);
}

}  // namespace restrap
