// The linear models' refit, and their choice of penalty.
#include <cmath>

#include "base/simd/margins.hpp"
#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "model/coding.hpp"
#include "model/fits.hpp"
#include "model/linear/cross_sums.hpp"
#include "model/linear/lasso.hpp"
#include "model/linear/least_squares.hpp"
#include "model/logistic/logistic.hpp"
#include "model/preparation.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using Kind = Pipeline::Kind;
using Rows = std::span<const Row>;

bool lacks_a_class(const Response& response, Rows rows) {
  return response.classes > 0 && std::ranges::all_of(rows, [&](Row row) {
           return response.values[row] == response.values[rows[0]];
         });
}

bool suits_sums(const Problem& problem, size_t rows) {
  return problem.response.classes == 0 && problem.features.x.columns() <= rows;
}

std::vector<Vector> fit_path(const Problem& problem, const Matrix& x, const Response& trained,
                             const Vector& penalties) try {
  if (problem.pipeline.kind == Kind::lasso) {
    return lasso_path(x, trained, penalties, problem.progress);
  }
  return (trained.classes > 0 ? logistic_path : ridge_path)(x, trained.values, penalties);
} catch (const Unfit& unfit) {
  if (problem.pipeline.kind != Kind::unpenalised) {
    fail("The penalty {} is too small to give this data a stable fit.", penalties.back());
  }
  refuse(unfit, problem.features.names, "the training rows of a fold", ", or use ⟦model=ridge⟧");
}

// For each penalty, the test rows' numbers or log odds, from the scaled rows themselves.
std::vector<Vector> predictions_by_rows(const Problem& problem, Rows train, Rows test,
                                        const Vector& penalties) {
  const Matrix& x = problem.features.x;
  const bool is_wide = x.columns() > train.size() && problem.pipeline.kind != Kind::lasso;
  if (is_wide && problem.pipeline.kind == Kind::unpenalised) {
    fail("The model has {} but a fold has only {}. Use ⟦select⟧, or ⟦model=ridge⟧ or lasso.",
         counted(static_cast<double>(x.columns()), "coefficient"),
         counted(static_cast<double>(train.size()), "training row"));
  }
  const Prepared rows = (is_wide ? narrowed : prepare)(x, train, test);
  Response trained = problem.response.at(train);
  const double centre = trained.centre();
  std::vector<Vector> path = fit_path(problem, rows.train, trained, penalties);
  for (Vector& each : path) {
    each[0] += centre;
    each = times(rows.test, each);
  }
  return path;
}

// `steps` values that fall from `largest` by a factor of 10 in every `per_decade`.
Vector falling_grid(double largest, int per_decade, int steps) {
  Vector grid;
  for (int step = 0; step < steps; ++step) {
    grid.push_back(largest * std::pow(10.0, -static_cast<double>(step) / per_decade));
  }
  return grid;
}

// The least penalty at which the lasso uses no feature.
double largest_lasso_penalty(const Problem& problem, Rows train) {
  const Vector shares =
      explained_shares(problem.features.x, train, {problem.response.at(train).values});
  return std::sqrt(std::max(0.0, std::ranges::max(shares)) / static_cast<double>(train.size()));
}

Vector penalty_grid(const Problem& problem, Rows train) {
  const size_t width = problem.features.x.columns();
  if (problem.pipeline.kind == Kind::ridge) {
    return falling_grid(1000 * static_cast<double>(std::max(width, train.size())), 3, 25);
  }
  return falling_grid(largest_lasso_penalty(problem, train), 8, width > train.size() ? 17 : 25);
}

Round inner_folds(const Problem& problem, Rows train) {
  constexpr size_t kFolds = 5;
  const Grouping& grouping = problem.grouping;
  const Units units({train.begin(), train.end()}, grouping);
  const size_t most =
      grouping.is_time ? most_forward_folds(units.size(), grouping.gap) : units.size();
  if (most < 2) return {};
  const size_t count = std::min(kFolds, most);
  return grouping.is_time ? forward_folds(units, count, grouping.gap)
                          : shuffled_folds(units, count, grouping, problem.response,
                                           Generator(problem.key, Purpose::folds, 0));
}

// For each penalty, the squared error or log loss of the test rows.
Vector losses_by_rows(const Problem& problem, Rows train, Rows test, const Vector& penalties) {
  const Response truth = problem.response.at(test);
  Vector losses;
  for (Vector& linear : predictions_by_rows(problem, train, test, penalties)) {
    std::ranges::transform(linear, truth.values, linear.begin(), [&](double value, double y) {
      return truth.classes > 0 ? value * (2 * y - 1) : square(value - y);
    });
    if (truth.classes > 0) to_log_losses(linear);
    losses.push_back(total(linear));
  }
  return losses;
}

// The same for each inner fold from one pass over the rows; empty for one that would be imprecise.
std::vector<Vector> losses_by_sums(const Problem& problem, const Round& inner,
                                   const Vector& penalties) {
  const double origin = typical_of(problem.response.values, inner.rows);
  std::vector<CrossSums> tests;
  for (size_t fold = 0; fold < inner.folds.size(); ++fold) {
    tests.emplace_back(problem, inner.test(fold), origin);
  }
  CrossSums all = tests[0];
  for (const CrossSums& other : std::span(tests).subspan(1)) all.add(other);
  std::vector<Vector> losses;
  for (size_t fold = 0; fold < tests.size(); ++fold) {
    const CrossSums rest = inner.training == Round::Training::rest
                               ? all.without(tests[fold])
                               : CrossSums(problem, inner.train(fold), origin);
    const auto path = rest.path(penalties);
    losses.push_back(path ? tests[fold].squared_errors(*path) : Vector());
  }
  return losses;
}

// The least loss over inner folds, which select and scale afresh. `selected` is the problem once
// all the training rows have selected.
double best_penalty(const Problem& problem, const Problem& selected, Rows train) {
  const Vector grid = penalty_grid(selected, train);
  const Round inner = inner_folds(problem, train);
  std::vector<Vector> of_folds(inner.folds.size());
  if (!of_folds.empty() && problem.pipeline.select == 0 && suits_sums(problem, train.size())) {
    of_folds = losses_by_sums(problem, inner, grid);
  }
  Vector losses;
  for (size_t fold = 0; fold < of_folds.size(); ++fold) {
    problem.progress.poll();
    if (of_folds[fold].empty()) {
      const std::vector<Row> rest = inner.train(fold);
      if (lacks_a_class(problem.response, rest)) continue;
      with_selection(problem, rest, [&](const Problem& own) {
        of_folds[fold] = losses_by_rows(own, rest, inner.test(fold), grid);
      });
    }
    losses.resize(grid.size());
    std::ranges::transform(losses, of_folds[fold], losses.begin(), std::plus());
  }
  if (losses.empty()) {
    fail("A fold has too few training rows to choose the penalty from. Give one with ⟦penalty⟧.");
  }
  return grid[std::ranges::min_element(losses) - losses.begin()];
}

}  // namespace

void fit_linear(const Problem& problem, Rows train, Rows test, Predicted out) {
  const Response& response = problem.response;
  if (lacks_a_class(response, train)) {
    throw NoFit(
        "The training rows of a fold are all of one class, so logistic regression has no fit. "
        "Each class needs at least 2 rows or clusters, and folds that share them out.");
  }
  with_selection(problem, train, [&](const Problem& own) {
    const double penalty = own.pipeline.chooses_penalty() ? best_penalty(problem, own, train)
                                                          : own.pipeline.penalty.value_or(0);
    if (suits_sums(own, train.size()) && CrossSums(own, train, typical_of(response.values, train))
                                             .predict(penalty, test, out.values)) {
      return;
    }
    std::ranges::copy(predictions_by_rows(own, train, test, {penalty})[0],
                      (response.classes > 0 ? out.scores : out.values).begin());
    to_chances(out.scores);
    out.decide();
  });
}

}  // namespace restrap
