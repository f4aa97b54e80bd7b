#include "model/pipeline.hpp"

#include <cmath>

#include "kernel/margins.hpp"
#include "kernel/reductions.hpp"
#include "model/lasso.hpp"
#include "model/least_squares.hpp"
#include "model/logistic.hpp"
#include "model/neighbours.hpp"
#include "model/shortcuts.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

using Kind = Pipeline::Kind;
using Rows = std::span<const Row>;

Response response_at(const Response& response, Rows rows) {
  Response picked{{}, response.classes};
  picked.values.reserve(rows.size());
  for (const Row row : rows) picked.values.push_back(response.values[row]);
  return picked;
}

bool lacks_a_class(const Response& response) {
  return response.classes > 0 && largest_distance(response.values, response.values[0]) == 0;
}

// `steps` values that fall from `largest` by a factor of 10 in every `per_decade`.
Vector falling_grid(double largest, int per_decade, int steps) {
  Vector grid;
  for (int step = 0; step < steps; ++step) {
    grid.push_back(largest * std::pow(10.0, -static_cast<double>(step) / per_decade));
  }
  return grid;
}

struct Refit {
  void operator()(Rows train, Rows test, Predicted out) const {
    if (pipeline.kind == Kind::centroid || pipeline.kind == Kind::neighbours) {
      return by_distance(train, test, out);
    }
    if (lacks_a_class(response_at(response, train))) {
      throw NoFit(
          "The training rows of a fold are all of one class, so logistic regression has no fit. "
          "Each class needs at least 2 rows or clusters, and folds that share them out.");
    }
    const double penalty =
        pipeline.chooses_penalty() ? best_penalty(train) : pipeline.penalty.value_or(0);
    const Vector linear = linear_predictions(train, test, {penalty})[0];
    std::ranges::copy(linear, (response.classes > 0 ? out.scores : out.values).begin());
    to_chances(out.scores);
    out.decide();
  }

  std::vector<size_t> columns_for(Rows train) const {
    return pipeline.select == 0 ? std::vector<size_t>()
                                : select_columns(features.x, response, train, pipeline.select);
  }

  void by_distance(Rows train, Rows test, Predicted out) const {
    const bool is_centroid = pipeline.kind == Kind::centroid;
    if (!is_centroid && pipeline.neighbours > train.size()) {
      fail("knn:{} needs that many training rows, but a fold has {}. Use fewer neighbours.",
           pipeline.neighbours, train.size());
    }
    const Prepared rows = prepare(features.x, columns_for(train), train, test, !is_centroid);
    const Response trained = response_at(response, train);
    is_centroid ? predict_by_centroid(rows, trained, out)
                : predict_by_neighbours(rows, trained, pipeline.neighbours, out, progress);
  }

  // For each penalty, the test rows' numbers or log odds.
  std::vector<Vector> linear_predictions(Rows train, Rows test, const Vector& penalties) const {
    const std::vector<size_t> columns = columns_for(train);
    Prepared rows = prepare(features.x, columns, train, test, true);
    if (rows.train.columns() > train.size() && pipeline.kind != Kind::lasso) {
      if (pipeline.kind == Kind::unpenalised) {
        fail("The model has {} but a fold has only {}. Use --select, or --model ridge or lasso.",
             counted(static_cast<double>(rows.train.columns()), "coefficient"),
             counted(static_cast<double>(train.size()), "training row"));
      }
      rows = narrowed(rows);
    }
    Response trained = response_at(response, train);
    const double centre =
        response.classes > 0 ? 0 : total(trained.values) / static_cast<double>(train.size());
    for (double& value : trained.values) value -= centre;
    std::vector<Vector> path = fit(rows.train, trained, penalties, columns);
    for (Vector& each : path) {
      each[0] += centre;
      each = times(rows.test, each);
    }
    return path;
  }

  std::vector<Vector> fit(const Matrix& x, const Response& trained, const Vector& penalties,
                          std::span<const size_t> columns) const try {
    if (pipeline.kind == Kind::lasso) return lasso_path(x, trained, penalties, progress);
    return (trained.classes > 0 ? logistic_path : ridge_path)(x, trained.values, penalties);
  } catch (Unfit& unfit) {
    if (pipeline.kind != Kind::unpenalised) {
      fail("The penalty {} is too small to give this data a stable fit.", penalties.back());
    }
    for (size_t& column : unfit.columns) column = columns.empty() ? column : columns[column];
    refuse(unfit, features.names, "the training rows of a fold", ", or use --model ridge");
  }

  Vector penalty_grid(Rows train) const {
    const size_t width = pipeline.select > 0 ? pipeline.select + 1 : features.x.columns();
    if (pipeline.kind == Kind::ridge) {
      return falling_grid(1000 * static_cast<double>(std::max(width, train.size())), 3, 25);
    }
    const Prepared rows = prepare(features.x, columns_for(train), train, {}, true);
    const double largest = largest_lasso_penalty(rows.train, response_at(response, train).values);
    return falling_grid(largest, 8, width > train.size() ? 17 : 25);
  }

  Round inner_folds(Rows train) const {
    constexpr size_t kFolds = 5;
    const Units units({train.begin(), train.end()}, grouping);
    const size_t most =
        grouping.is_time ? most_forward_folds(units.size(), grouping.gap) : units.size();
    if (most < 2) return {};
    const size_t count = std::min(kFolds, most);
    return grouping.is_time ? forward_folds(units, count, grouping.gap)
                            : shuffled_folds(units, count, grouping, response,
                                             Generator(key, Purpose::folds, 0));
  }

  double loss_of(Vector linear, Rows test) const {
    for (size_t i = 0; i < test.size(); ++i) {
      const double truth = response.values[test[i]];
      linear[i] = response.classes > 0 ? linear[i] * (2 * truth - 1) : square(linear[i] - truth);
    }
    if (response.classes > 0) to_log_losses(linear);
    return total(linear);
  }

  // The least squared error or log loss over inner folds, which select and scale afresh.
  double best_penalty(Rows train) const {
    const Vector grid = penalty_grid(train);
    const Round inner = inner_folds(train);
    Vector losses;
    for (size_t fold = 0; fold < inner.folds.size(); ++fold) {
      progress.poll();
      const std::vector<Row> rest = inner.train(fold);
      if (lacks_a_class(response_at(response, rest))) continue;
      losses.resize(grid.size());
      std::vector<Vector> path = linear_predictions(rest, inner.test(fold), grid);
      for (size_t step = 0; step < grid.size(); ++step) {
        losses[step] += loss_of(std::move(path[step]), inner.test(fold));
      }
    }
    if (losses.empty()) {
      fail("A fold has too few training rows to choose the penalty from. Give one with --penalty.");
    }
    return grid[std::ranges::min_element(losses) - losses.begin()];
  }

  Pipeline pipeline;
  const Features& features;
  const Response& response;
  const Grouping& grouping;
  Key key;
  Progress& progress;
};

}  // namespace

Predictor predictor_for(const Pipeline& pipeline, const Features& features,
                        const Response& response, const Grouping& grouping, const Key& key,
                        Progress& progress) {
  Predictor predictor{Refit{pipeline, features, response, grouping, key, progress}};
  const bool is_one_problem =
      pipeline.kind == Kind::unpenalised || (pipeline.kind == Kind::ridge && pipeline.penalty);
  if (is_one_problem && pipeline.select == 0 && features.x.columns() < features.x.rows()) {
    const auto make = response.classes > 0 ? logistic_shortcut : least_squares_shortcut;
    predictor.shortcut = make(features.x, response.values, pipeline.penalty.value_or(0), progress);
  }
  return predictor;
}

Predictor featureless_predictor(const Response& response) {
  Vector sizes(response.classes);
  for (size_t row = 0; !sizes.empty() && row < response.values.size(); ++row) {
    sizes[static_cast<size_t>(response.values[row])] += 1;
  }
  const auto commonest = static_cast<double>(std::ranges::max_element(sizes) - sizes.begin());
  const auto fill = [&response, commonest](double mean, Predicted out) {
    std::ranges::fill(out.values, response.classes > 0 ? commonest : mean);
    std::ranges::fill(out.scores, mean);
  };
  const auto refit = [&response, fill](Rows train, Rows /*test*/, Predicted out) {
    fill(total(response_at(response, train).values) / static_cast<double>(train.size()), out);
  };
  const auto shortcut = [&response, fill](const Round& round, const Loop& /*loop*/,
                                          Predictions& out, std::span<uint8_t> done) {
    if (round.training != Round::Training::rest) return;
    const double whole = total(response.values);
    for (size_t fold = 0; fold < done.size(); ++fold) {
      double held = 0;
      for (const Row row : round.test(fold)) held += response.values[row];
      fill((whole - held) / static_cast<double>(round.train_size(fold)),
           part_of(out, round.folds[fold]));
      done[fold] = 1;
    }
  };
  return {refit, shortcut};
}

}  // namespace restrap
