#include "method/validation/nested_folds.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"

namespace restrap {
namespace {

double mean_of(std::span<const double> values) {
  return total(values) / static_cast<double>(values.size());
}

// The variance of the mean of these rows' terms, were their units independent.
double variance_of_mean(std::span<const double> terms, std::span<const Row> rows,
                        const Grouping& grouping) {
  const double mean = mean_of(terms);
  Vector totals;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || grouping.unit_of(rows[i]) != grouping.unit_of(rows[i - 1])) totals.push_back(0);
    totals.back() += (terms[i] - mean) / static_cast<double>(terms.size());
  }
  const auto units = static_cast<double>(totals.size());
  return dot(totals, totals) * units / (units - 1);
}

// One fit without folds a and b serves the inner loops of both.
Round without_two_folds(const Round& outer) {
  Round pairs{.rows = outer.rows};
  for (size_t a = 0; a < outer.folds.size(); ++a) {
    for (size_t b = 0; b < a; ++b) pairs.add_fold(outer.test(a), outer.test(b));
  }
  return pairs;
}

// One repetition's means over its outer folds.
struct Repetition {
  double inner = 0;
  double outer = 0;
  double squared_miss = 0;  // of the inner mean, less the noise of the fold that it is held against
  double naive_variance = 0;
};

Repetition summarise(const Round& outer, std::span<const double> outer_terms,
                     std::span<const double> pair_terms, const Grouping& grouping) {
  const size_t count = outer.folds.size();
  Vector inner_sums(count);
  for (size_t a = 0, at = 0; a < count; ++a) {
    for (size_t b = 0; b < a; ++b) {
      for (const auto& [tested, unseen] : {std::pair(a, b), std::pair(b, a)}) {
        inner_sums[unseen] += total(pair_terms.subspan(at, outer.folds[tested].size()));
        at += outer.folds[tested].size();
      }
    }
  }
  Repetition found{mean_of(pair_terms), mean_of(outer_terms), 0,
                   variance_of_mean(outer_terms, outer.held, grouping)};
  for (size_t fold = 0; fold < count; ++fold) {
    const auto terms = outer.folds[fold].of(outer_terms);
    const double inner = inner_sums[fold] / static_cast<double>(outer.train_size(fold));
    found.squared_miss +=
        (square(inner - mean_of(terms)) - variance_of_mean(terms, outer.test(fold), grouping)) /
        static_cast<double>(count);
  }
  return found;
}

// The error is rescaled from K - 1 folds' rows to all of them, and kept between the naive one and
// sqrt(K) times that. The centre is corrected for the smaller training sets.
NestedEstimate estimate_from(std::span<const Repetition> repetitions, double folds) {
  const auto mean = [&](double Repetition::*field) {
    double sum = 0;
    for (const Repetition& each : repetitions) sum += each.*field;
    return sum / static_cast<double>(repetitions.size());
  };
  const double naive = mean(&Repetition::naive_variance);
  const double variance =
      std::clamp(mean(&Repetition::squared_miss) * (folds - 1) / folds, naive, folds * naive);
  const double inner = mean(&Repetition::inner);
  const double bias = (1 + (folds - 2) / folds) * (inner - mean(&Repetition::outer));
  return {inner - bias, std::sqrt(variance)};
}

}  // namespace

std::vector<NestedEstimate> nested_estimates(const Predictor& predictor, const Response& response,
                                             const Grouping& grouping,
                                             std::span<const Metric* const> metrics,
                                             size_t repetitions,
                                             const std::function<Round(size_t)>& folds,
                                             const Workers& workers) {
  std::vector found(metrics.size(), std::vector<Repetition>(repetitions));
  for_each_round(repetitions, workers, [&](size_t index, const Workers& own) {
    const Round outer = folds(index);
    const Round pairs = without_two_folds(outer);
    const Predictions of_outer = predict_round(predictor, response, outer, own);
    const Predictions of_pairs = predict_round(predictor, response, pairs, own);
    for (size_t m = 0; m < metrics.size(); ++m) {
      found[m][index] = summarise(outer, row_terms(*metrics[m], response, outer, of_outer),
                                  row_terms(*metrics[m], response, pairs, of_pairs), grouping);
    }
  });
  const auto count = static_cast<double>(folds(0).folds.size());
  std::vector<NestedEstimate> estimates;
  for (const auto& each : found) estimates.push_back(estimate_from(each, count));
  return estimates;
}

}  // namespace restrap
