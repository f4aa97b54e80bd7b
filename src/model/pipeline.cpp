#include "model/pipeline.hpp"

#include "base/simd/reductions.hpp"
#include "model/fits.hpp"
#include "model/preparation.hpp"

namespace restrap {
namespace {

using Kind = Pipeline::Kind;

void refit(const Problem& problem, std::span<const Row> train, std::span<const Row> test,
           Predicted out) {
  const Pipeline& pipeline = problem.pipeline;
  if (pipeline.kind < Kind::centroid) return fit_linear(problem, train, test, out);
  const auto fit = pipeline.kind == Kind::centroid ? fit_centroids : fit_neighbours;
  with_selection(problem, train, [&](const Problem& own) { fit(own, train, test, out); });
}

Predictor::Shortcut shortcut_for(const Problem& problem) {
  const Pipeline& pipeline = problem.pipeline;
  if (pipeline.select > 0 || pipeline.chooses_penalty()) return {};
  if (pipeline.kind == Kind::centroid) return centroids_shortcut(problem);
  if (pipeline.kind == Kind::neighbours) return neighbours_shortcut(problem);
  if (problem.features.x.columns() >= problem.features.x.rows()) return {};
  if (problem.response.classes == 0) return least_squares_shortcut(problem);
  return pipeline.kind == Kind::lasso ? Predictor::Shortcut() : logistic_shortcut(problem);
}

}  // namespace

void with_selection(const Problem& problem, std::span<const Row> train,
                    const std::function<void(const Problem&)>& use) {
  Pipeline rest = problem.pipeline;
  if (rest.select == 0) return use(problem);
  const Features kept =
      select_features(problem.features, problem.response, train, std::exchange(rest.select, 0));
  use({rest, kept, problem.response, problem.grouping, problem.key, problem.progress});
}

Predictor predictor_for(const Problem& problem) {
  return {std::bind_front(refit, problem), shortcut_for(problem)};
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
  const auto refit = [&response, fill](std::span<const Row> train, std::span<const Row> /*test*/,
                                       Predicted out) {
    fill(total(response.at(train).values) / static_cast<double>(train.size()), out);
  };
  const auto shortcut = [&response, fill](const Round& round, const Loop& /*loop*/,
                                          Predictions& out, std::span<uint8_t> done) {
    if (round.training != Round::Training::rest) return;
    const double whole = total(response.values);
    for (size_t fold = 0; fold < done.size(); ++fold) {
      const Range places = round.folds[fold];
      double held = 0;
      for (const Row row : places.of(std::span(round.held))) held += response.values[row];
      fill((whole - held) / static_cast<double>(round.rows.size() - places.size()),
           part_of(out, places));
    }
    std::ranges::fill(done, 1);
  };
  return {refit, shortcut};
}

}  // namespace restrap
