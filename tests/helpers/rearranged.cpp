#include "helpers/rearranged.hpp"

#include <algorithm>
#include <cmath>

namespace restrap::testing {
namespace {

__extension__ using Wide = __int128;

int sign_of(Wide value) { return (value > 0) - (value < 0); }

int order_of(Fraction a, Fraction b) {
  if (sign_of(a.top) != sign_of(b.top)) return sign_of(sign_of(a.top) - sign_of(b.top));
  return sign_of(Wide{a.top} * b.bottom - Wide{b.top} * a.bottom);
}

int64_t whole_sum(const Numbers& values) { return std::llround(sum_of(values)); }

// n times the sum of squares about the mean.
int64_t scatter(const Numbers& values) {
  int64_t squares = 0;
  for (const double value : values) squares += std::llround(value * value);
  return std::ssize(values) * squares - whole_sum(values) * whole_sum(values);
}

}  // namespace

void each_arrangement(const Picks& labels, const Picks& strata,
                      const std::function<void(const Picks&)>& visit) {
  Picks arranged = labels;
  const size_t last = *std::max_element(strata.begin(), strata.end());
  const std::function<void(size_t)> from = [&](size_t stratum) {
    if (stratum > last) return visit(arranged);
    Picks units;
    Picks own;
    for (size_t unit = 0; unit < labels.size(); ++unit) {
      if (strata[unit] != stratum) continue;
      units.push_back(unit);
      own.push_back(labels[unit]);
    }
    std::sort(own.begin(), own.end());
    do {
      for (size_t i = 0; i < units.size(); ++i) arranged[units[i]] = own[i];
      from(stratum + 1);
    } while (std::next_permutation(own.begin(), own.end()));
  };
  from(0);
}

void ExactTails::add(Fraction outcome) {
  const auto size = [](Fraction of) { return Fraction{std::abs(of.top), of.bottom}; };
  less += order_of(outcome, observed) <= 0 ? 1 : 0;
  greater += order_of(outcome, observed) >= 0 ? 1 : 0;
  either += order_of(size(outcome), size(observed)) >= 0 ? 1 : 0;
  all += 1;
}

AssertionResult ExactTails::match(const Test& test) const {
  if (!test.exact) return ::testing::AssertionFailure() << "the test is not exact";
  return all_near(affine(Numbers{test.p_less, test.p_greater, test.p}, all, 0),
                  Numbers{less, greater, either}, 1e-12);
}

ExactTails tails_of_arrangements(const Picks& labels, const Picks& strata,
                                 const std::function<Fraction(const Picks&)>& statistic) {
  ExactTails tails(statistic(labels));
  each_arrangement(labels, strata, [&](const Picks& arranged) { tails.add(statistic(arranged)); });
  return tails;
}

ExactTails tails_of_flips(size_t n, const std::function<Fraction(const Picks&)>& statistic) {
  ExactTails tails(statistic(Picks(n, 1)));
  each_sequence(n, 2, [&](const Picks& flips) { tails.add(statistic(flips)); });
  return tails;
}

Numbers labelled(const Numbers& values, const Picks& labels, size_t label) {
  Numbers members;
  for (size_t unit = 0; unit < values.size(); ++unit) {
    if (labels[unit] == label && !std::isnan(values[unit])) members.push_back(values[unit]);
  }
  return members;
}

Numbers twice_the_ranks(const Numbers& values) {
  Numbers ranks(values.size(), 1);
  for (size_t i = 0; i < values.size(); ++i) {
    for (const double other : values) ranks[i] += (other < values[i]) + (other <= values[i]);
  }
  return ranks;
}

Fraction mean_difference(const Numbers& a, const Numbers& b) {
  return {whole_sum(b) * std::ssize(a) - whole_sum(a) * std::ssize(b),
          std::ssize(a) * std::ssize(b)};
}

Fraction welch_t(const Numbers& a, const Numbers& b) {
  const int64_t m = std::ssize(a);
  const int64_t n = std::ssize(b);
  const int64_t difference = mean_difference(a, b).top;
  return {difference * std::abs(difference) * (m - 1) * (n - 1),
          scatter(a) * n * n * (n - 1) + scatter(b) * m * m * (m - 1)};
}

Fraction one_sample_t(const Numbers& values) {
  const int64_t sum = whole_sum(values);
  return {sum * std::abs(sum) * (std::ssize(values) - 1), scatter(values)};
}

Numbers as_typed(const Numbers& whole, double offset) {
  Numbers typed = whole;
  for (double& value : typed) value = (10 * offset + value) / 10;
  return typed;
}

}  // namespace restrap::testing
