#include "helpers/textbook.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace restrap::testing {
namespace {

using Series = const Numbers&;

double over(double top, double bottom) { return bottom == 0 ? NAN : top / bottom; }

// Sums over pairs need no mean, and so are exactly 0 for a constant column.
template <class Term>
double over_pairs(Series x, Series y, const Term& term) {
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    for (size_t j = 0; j < i; ++j) sum += term(x[i] - x[j], y[i] - y[j]);
  }
  return sum;
}

double products(Series x, Series y) { return over_pairs(x, y, std::multiplies()) / x.size(); }

double pearson(Series x, Series y) {
  return over(products(x, y), std::sqrt(products(x, x) * products(y, y)));
}

double agreements(Series x, Series y) {
  return over_pairs(x, y, [](double a, double b) { return (a * b > 0) - (a * b < 0); });
}

double kendall(Series x, Series y) {
  return over(agreements(x, y), std::sqrt(agreements(x, x) * agreements(y, y)));
}

Numbers mid_ranks(Series x) {
  Numbers ranks(x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    for (const double other : x) ranks[i] += other < x[i] ? 1 : (other == x[i] ? 0.5 : 0);
  }
  return ranks;
}

double standard_moment(Series x, int order) {
  const double mean = mean_of(x);
  double sum = 0;
  for (const double value : x) sum += std::pow(value - mean, order);
  return over(sum / x.size(), std::pow(products(x, x) / x.size(), order / 2.0));
}

double geometric_mean(Series x, Series /*y*/) {
  double logs = 0;
  for (const double value : x) logs += std::log(value);
  return std::exp(logs / x.size());
}

double median_deviation(Series x, Series /*y*/) {
  Numbers distances = affine(x, 1, -quantile_of(x, 0.5));
  for (double& distance : distances) distance = std::abs(distance);
  return quantile_of(distances, 0.5);
}

double gini(Series x, Series y) {
  return over_pairs(x, y, [](double a, double) { return std::abs(a); }) / x.size() / sum_of(x);
}

double winsorised_by_a_fifth(Series x, Series /*y*/) {
  Numbers sorted = x;
  std::sort(sorted.begin(), sorted.end());
  const double low = sorted[x.size() / 5];
  const double high = sorted[x.size() - 1 - x.size() / 5];
  for (double& value : sorted) value = std::clamp(value, low, high);
  return mean_of(sorted);
}

double trimmed_by_a_fifth(Series x, Series /*y*/) {
  Numbers sorted = x;
  std::sort(sorted.begin(), sorted.end());
  return mean_of(std::span(sorted).subspan(x.size() / 5, x.size() - x.size() / 5 * 2));
}

double weighted_mean(Series x, Series y) {
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += x[i] * y[i];
  return over(sum, sum_of(y));
}

double covariance(Series x, Series y) { return over(products(x, y), x.size() - 1.0); }

}  // namespace

const Numbers kSmallX = {4.1, 2.7, 9.3, 5.5, 2.7, 7.8, 1.2, 6.4, 3.9, 14.6, 5.5, 8.05, 3.3};
const Numbers kSmallY = {2, 1, 6, 3, 2, 8, 1, 3, 5, 7, 4, 9, 0.5};

const std::vector<Textbook>& textbook_aggregates() {
  using enum Textbook::Shift;
  static const std::vector<Textbook> all = {
      {"count(x)", [](Series x, Series) { return 1.0 * x.size(); }, 0, ignores},
      {"sum(x)", [](Series x, Series) { return sum_of(x); }, 1, other},
      {"mean(x)", [](Series x, Series) { return mean_of(x); }, 1, follows},
      {"var(x)", [](Series x, Series) { return covariance(x, x); }, 2, ignores},
      {"sd(x)", [](Series x, Series) { return std::sqrt(covariance(x, x)); }, 1, ignores},
      {"cv(x)", [](Series x, Series) { return std::sqrt(covariance(x, x)) / mean_of(x); }, 0,
       other},
      {"skewness(x)", [](Series x, Series) { return standard_moment(x, 3); }, 0, ignores},
      {"kurtosis(x)", [](Series x, Series) { return standard_moment(x, 4) - 3; }, 0, ignores},
      {"geomean(x)", geometric_mean, 1, other},
      {"min(x)", [](Series x, Series) { return quantile_of(x, 0); }, 1, follows},
      {"max(x)", [](Series x, Series) { return quantile_of(x, 1); }, 1, follows},
      {"median(x)", [](Series x, Series) { return quantile_of(x, 0.5); }, 1, follows},
      {"quantile(x, 0.3)", [](Series x, Series) { return quantile_of(x, 0.3); }, 1, follows},
      {"p90(x)", [](Series x, Series) { return quantile_of(x, 0.9); }, 1, follows},
      {"iqr(x)", [](Series x, Series) { return quantile_of(x, 0.75) - quantile_of(x, 0.25); }, 1,
       ignores},
      {"mad(x)", median_deviation, 1, ignores},
      {"gini(x)", gini, 0, other},
      {"trimmed_mean(x, 0.2)", trimmed_by_a_fifth, 1, follows},
      {"winsorised_mean(x, 0.2)", winsorised_by_a_fifth, 1, follows},
      {"weighted_mean(x, y)", weighted_mean, 1, follows},
      {"cov(x, y)", covariance, 1, ignores},
      {"cor(x, y)", pearson, 0, ignores},
      {"spearman(x, y)", [](Series x, Series y) { return pearson(mid_ranks(x), mid_ranks(y)); }, 0,
       ignores},
      {"kendall(x, y)", kendall, 0, ignores},
      {"slope(y, x)", [](Series x, Series y) { return over(products(x, y), products(x, x)); }, -1,
       ignores},
      {"sum(x) / sum(y)", [](Series x, Series y) { return sum_of(x) / sum_of(y); }, 1, other},
      {"mean(x) - median(x)", [](Series x, Series) { return mean_of(x) - quantile_of(x, 0.5); }, 1,
       ignores},
  };
  return all;
}

const Textbook& textbook(const std::string& formula) {
  for (const Textbook& aggregate : textbook_aggregates()) {
    if (aggregate.formula == formula) return aggregate;
  }
  throw std::invalid_argument(formula);
}

void each_sequence(size_t length, size_t base, const std::function<void(const Picks&)>& visit) {
  Picks picks(length);
  for (size_t place = 0; place < length;) {
    visit(picks);
    for (place = 0; place < length && ++picks[place] == base; ++place) picks[place] = 0;
  }
}

Numbers every_resample(size_t n, const std::function<double(const Picks&)>& statistic) {
  Numbers values;
  each_sequence(n, n, [&](const Picks& rows) { values.push_back(statistic(rows)); });
  return values;
}

Numbers picked(const Numbers& values, const Picks& rows) {
  Numbers drawn(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) drawn[i] = values[rows[i]];
  return drawn;
}

Numbers repeated(const Numbers& values, const Numbers& counts) {
  Numbers all;
  for (size_t i = 0; i < values.size(); ++i) {
    all.insert(all.end(), static_cast<size_t>(counts[i]), values[i]);
  }
  return all;
}

Numbers binomial_chances(size_t trials, double p) {
  Numbers chances = sequence(trials + 1);
  for (double& k : chances) {
    k = std::exp(std::lgamma(trials + 1.0) - std::lgamma(k + 1) - std::lgamma(trials - k + 1) +
                 k * std::log(p) + (trials - k) * std::log1p(-p));
  }
  return chances;
}

}  // namespace restrap::testing
