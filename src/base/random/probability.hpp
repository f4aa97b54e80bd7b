#pragma once

// Distribution functions. Boost.Math is slow to compile, so only this module includes it.
namespace restrap {

double normal_cdf(double z);
double normal_density(double z);
/// Infinite at 0 and 1.
double normal_quantile(double p);

double student_cdf(double t, double df);
double student_quantile(double p, double df);

double beta_cdf(double x, double a, double b);
/// 1 - beta_cdf, without losing a small tail to rounding.
double beta_tail(double x, double a, double b);
double beta_quantile(double p, double a, double b);

/// The natural log of n choose k.
double log_choose(double n, double k);

double binomial_chance(double successes, double trials, double p);
/// The chance of no more than `successes`, which may lie outside 0 to `trials`.
double binomial_cdf(double successes, double trials, double p);

}  // namespace restrap
