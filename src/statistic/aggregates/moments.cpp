// Aggregates that are arithmetic on sums, and so run on the fastest route.
#include "statistic/aggregate.hpp"

namespace restrap::aggregates {
namespace {

Term scaled_mean(Part& part, const Scaled& x) { return part.sum({x}) / part.count(); }

Term squares_about_mean(Part& part, const Scaled& x) {
  return excess(part.sum({x, x}), part.sum({x}) * scaled_mean(part, x));
}

Term products_about_means(Part& part, const Scaled& x, const Scaled& y) {
  return part.sum({x, y}) - part.sum({x}) * scaled_mean(part, y);
}

Term scaled_variance(Part& part, const Scaled& x) {
  return squares_about_mean(part, x) / (part.count() - 1.0);
}

}  // namespace

Term count(Part& part, const Arguments& /*of*/) { return part.at_full_size(part.count()); }

Term sum(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  return part.at_full_size((part.sum({x}) + x.offset * part.count()) / x.divisor);
}

Term mean(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  return (scaled_mean(part, x) + x.offset) / x.divisor;
}

Term var(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  return scaled_variance(part, x) / x.divisor / x.divisor;
}

Term sd(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  return sqrt(scaled_variance(part, x)) / x.divisor;
}

Term cv(Part& part, const Arguments& of) { return quotient(sd(part, of), mean(part, of)); }

// The moment estimates g1 and g2, without a small-sample correction.
Term skewness(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  const Term n = part.count();
  const Term m = scaled_mean(part, x);
  const Term second = squares_about_mean(part, x) / n;
  const Term third = part.sum({x, x, x}) / n - m * (3.0 * second + m * m);
  return third / (second * sqrt(second));
}

Term kurtosis(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  const Term n = part.count();
  const Term m = scaled_mean(part, x);
  const Term second = squares_about_mean(part, x) / n;
  const Term fourth = (part.sum({x, x, x, x}) - 4.0 * m * part.sum({x, x, x})) / n +
                      3.0 * m * m * (2.0 * second + m * m);
  return fourth / (second * second) - 3.0;
}

Term geomean(Part& part, const Arguments& logs) { return exp(mean(part, logs)); }

Term weighted_mean(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  const Scaled& weight = of.y.scaled();
  return (part.sum({x, weight}) / part.sum({weight}) + x.offset) / x.divisor;
}

Term cov(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  const Scaled& y = of.y.centred();
  return products_about_means(part, x, y) / (part.count() - 1.0) / x.divisor / y.divisor;
}

Term cor(Part& part, const Arguments& of) {
  const Scaled& x = of.x.centred();
  const Scaled& y = of.y.centred();
  const Term spreads = sqrt(squares_about_mean(part, x) * squares_about_mean(part, y));
  return within_one(products_about_means(part, x, y) / spreads);
}

Term slope(Part& part, const Arguments& of) {
  const Scaled& response = of.x.centred();
  const Scaled& predictor = of.y.centred();
  return products_about_means(part, response, predictor) / squares_about_mean(part, predictor) *
         (predictor.divisor / response.divisor);
}

}  // namespace restrap::aggregates
