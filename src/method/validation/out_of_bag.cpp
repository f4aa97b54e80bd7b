#include "method/validation/out_of_bag.hpp"

#include <algorithm>

#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"

namespace restrap {
namespace {

// The sum of |a - b| over all pairs of the values.
double sum_of_gaps(Vector values) {
  sort_values(values);
  double sum = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    sum += (values[i] - values[i - 1]) * static_cast<double>(i * (values.size() - i));
  }
  return sum;
}

// The mean term over every pairing of a truth with a prediction.
double no_information_term(const Metric& metric, const Response& response,
                           const Vector& predicted) {
  const Vector& truth = response.values;
  const auto n = static_cast<double>(truth.size());
  if (response.classes > 0) {
    double sum = 0;
    for (size_t kind = 0; kind < response.classes; ++kind) {
      const auto code = static_cast<double>(kind);
      const Values terms =
          metric.columns[0](Vector(truth.size(), code), Values(std::span(predicted)));
      sum += static_cast<double>(std::ranges::count(truth, code)) * total(terms);
    }
    return sum / square(n);
  }
  if (metric.name == "mae") {
    Vector both = truth;
    both.insert(both.end(), predicted.begin(), predicted.end());
    return (sum_of_gaps(both) - sum_of_gaps(truth) - sum_of_gaps(predicted)) / square(n);
  }
  const double mean = total(truth) / n;
  return (power_sums(truth, {}, mean, 1)[1] + power_sums(predicted, {}, mean, 1)[1]) / n;
}

}  // namespace

double out_of_bag_term(const Metric& metric, const Response& response,
                       std::span<const Round> rounds, std::span<const Predictions> predictions) {
  Vector sums(response.values.size());
  Vector times_out(sums.size());
  for (size_t index = 0; index < rounds.size(); ++index) {
    const Values terms = row_terms(metric, response, rounds[index], predictions[index]);
    for (size_t i = 0; i < terms.size(); ++i) {
      sums[rounds[index].held[i]] += terms[i];
      times_out[rounds[index].held[i]] += 1;
    }
  }
  for (size_t row = 0; row < sums.size(); ++row) sums[row] /= std::max(1.0, times_out[row]);
  const auto never = static_cast<double>(std::ranges::count(times_out, 0));
  return total(sums) / (static_cast<double>(sums.size()) - never);
}

// The .632 estimate, plus a part of the gap that grows with the rate of overfitting.
double blended_term(const Metric& metric, const Response& response, double out_of_bag,
                    const Predictions& fitted) {
  constexpr double kInBag = 0.632;
  const double sign = metric.is_loss ? 1 : -1;
  const Values terms = row_terms(metric, response, training_round(response.values.size()), fitted);
  const double apparent = total(terms) / static_cast<double>(terms.size());
  const double gap = sign * (out_of_bag - apparent);
  const double widest =
      sign *
      (no_information_term(metric, response, judged_by(metric, response, fitted)) - apparent);
  const double capped = std::min(gap, widest);
  const double rate = capped > 0 ? capped / widest : 0;
  const double extra = capped * kInBag * (1 - kInBag) * rate / (1 - (1 - kInBag) * rate);
  return apparent + sign * (kInBag * gap + extra);
}

}  // namespace restrap
