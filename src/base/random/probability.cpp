#include "base/random/probability.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

namespace restrap {
namespace {

namespace policies = boost::math::policies;
// Arguments out of range give NaN or infinity, as the standard library's functions do.
using Policy = policies::policy<policies::promote_double<false>,
                                policies::domain_error<policies::ignore_error>,
                                policies::overflow_error<policies::ignore_error>,
                                policies::evaluation_error<policies::ignore_error>>;
using Student = boost::math::students_t_distribution<double, Policy>;

}  // namespace

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double normal_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

double normal_quantile(double p) {
  return std::isnan(p) ? p : -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, Policy());
}

double student_cdf(double t, double df) { return cdf(Student(df), t); }

double student_quantile(double p, double df) { return quantile(Student(df), p); }

double beta_cdf(double x, double a, double b) { return boost::math::ibeta(a, b, x, Policy()); }

double beta_tail(double x, double a, double b) { return boost::math::ibetac(a, b, x, Policy()); }

double beta_quantile(double p, double a, double b) {
  return boost::math::ibeta_inv(a, b, p, Policy());
}

double log_choose(double n, double k) {
  const auto log_factorial = [](double x) { return boost::math::lgamma(x + 1, Policy()); };
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

double binomial_chance(double successes, double trials, double p) {
  if (p == 0 || p == 1) return successes == p * trials ? 1 : 0;
  return boost::math::ibeta_derivative(successes + 1, trials - successes + 1, p, Policy()) /
         (trials + 1);
}

double binomial_cdf(double successes, double trials, double p) {
  if (successes < 0) return 0;
  if (successes >= trials) return 1;
  return beta_tail(p, successes + 1, trials - successes);
}

}  // namespace restrap
