#include <algorithm>
#include <cmath>
#include <map>

#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "model/pipeline.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/verbs.hpp"
#include "verb/validator/validator.hpp"

namespace restrap {
namespace {

enum class ModelName : uint8_t { linear, ridge, lasso, logistic, centroid, knn };
const std::vector<std::string> kModelNames = {"linear",   "ridge",    "lasso",
                                              "logistic", "centroid", "knn"};

struct Model {
  ModelName name;
  size_t neighbours = 5;

  bool operator==(const Model&) const = default;
};

Model model_of(const std::string& text) {
  const size_t colon = text.find(':');
  Model model{enum_of<ModelName>("model", colon == 0 ? text : text.substr(0, colon), kModelNames)};
  if (colon == std::string::npos) return model;
  const double count = parse_cell(text.substr(colon + 1)).value_or(kNaN);
  if (model.name != ModelName::knn || !(count >= 1 && count < 1e9) || count != std::floor(count)) {
    fail(
        "⟦model⟧ cannot be {}. Only knn takes a number, as in knn:5; for a penalty, use ⟦penalty⟧.",
        in_quotes(text));
  }
  model.neighbours = static_cast<size_t>(count);
  return model;
}

bool includes(std::span<const Model> models, ModelName name) {
  return std::ranges::find(models, name, &Model::name) != models.end();
}

bool predicts_classes(const ModelData& data, std::span<const Model> models,
                      const Options& options) {
  const bool needs_classes = data.response_is_category() || includes(models, ModelName::logistic) ||
                             includes(models, ModelName::centroid);
  if (includes(models, ModelName::linear)) {
    if (!needs_classes) return false;
    fail("linear predicts numbers, but {} is taken as classes here. Use logistic.",
         in_quotes(data.response_name()));
  }
  const auto judges_classes = [](const std::string& name) {
    return metric_named(name).takes != Metric::Takes::numbers;
  };
  return needs_classes || data.response_has_two_values() || !options.positive.empty() ||
         std::ranges::any_of(options.metric, judges_classes);
}

void check_model_options(std::span<const Model> models, const ModelData& data, size_t classes,
                         const Options& options) {
  const auto is_linear = [](const Model& model) { return model.name < ModelName::centroid; };
  if (classes > 2 && std::ranges::any_of(models, is_linear)) {
    fail(
        "Logistic models need two classes, but {} has {}. Use centroid or knn, or set one class "
        "against the rest with ⟦positive⟧.",
        in_quotes(data.response_name()), classes);
  }
  if (!options.penalty) return;
  if (!(*options.penalty > 0) || std::isinf(*options.penalty)) {
    fail("⟦penalty⟧ is {}, but it must be above 0. For none, use linear or logistic.",
         *options.penalty);
  }
  if (!includes(models, ModelName::ridge) && !includes(models, ModelName::lasso) &&
      !includes(models, ModelName::logistic)) {
    fail("⟦penalty⟧ applies only to ⟦model=ridge⟧, lasso or logistic.");
  }
}

// A penalty is logistic's only if no other model can take it.
Pipeline pipeline_of(const Model& model, std::span<const Model> all, const Options& options) {
  using enum Pipeline::Kind;
  constexpr std::array kKinds = {unpenalised, ridge, lasso, unpenalised, centroid, neighbours};
  Pipeline pipeline{
      kKinds[static_cast<size_t>(model.name)], {}, model.neighbours, options.select.value_or(0)};
  if (model.name == ModelName::logistic && options.penalty && !includes(all, ModelName::ridge) &&
      !includes(all, ModelName::lasso)) {
    pipeline.kind = ridge;
  }
  if (pipeline.kind == ridge || pipeline.kind == lasso) pipeline.penalty = options.penalty;
  return pipeline;
}

std::string name_of(const Model& model) {
  const std::string& name = kModelNames[static_cast<size_t>(model.name)];
  return model.name == ModelName::knn ? fmt::format("{}:{}", name, model.neighbours) : name;
}

void check_width(const Features& features, const Pipeline& pipeline, const std::string& formula,
                 const Options& options) {
  const size_t width = features.x.columns() - 1;
  if (options.select && (pipeline.select < 1 || pipeline.select > width)) {
    fail("⟦select⟧ is {}, but it must be from 1 to the {} of {}.", pipeline.select,
         counted(static_cast<double>(width), "feature"), in_quotes(formula));
  }
  if (width == 0 && pipeline.kind >= Pipeline::Kind::centroid) {
    fail("{} has no features to measure a distance by.", in_quotes(formula));
  }
}

std::string steps_within_folds(const Options& options, bool tunes) {
  std::string steps;
  if (options.select)
    steps =
        fmt::format("the choice of {}", counted(static_cast<double>(*options.select), "feature"));
  if (tunes)
    steps +=
        (steps.empty() ? "" : " and ") + std::string("the choice of penalty, by 5 inner folds,");
  return steps.empty() ? "" : ", with " + steps + " made within each training set";
}

}  // namespace

Record cv(const Data& data, const std::vector<std::string>& formulas, const Options& options) {
  Job job("cv", options);
  std::vector<ModelFormula> parsed;
  for (const std::string& text : formulas) {
    if (std::ranges::find(parsed, text, &ModelFormula::text) == parsed.end())
      parsed.emplace_back(text);
  }
  if (parsed.empty()) fail("cv needs a model, as in ⟦formula='y ~ a + b'⟧.");
  std::vector<Model> models;
  for (const std::string& text : options.model) {
    if (std::ranges::find(models, model_of(text)) == models.end()) models.push_back(model_of(text));
  }
  const ModelData table(data, std::move(parsed), job);
  Validator validator(table, predicts_classes(table, models, options), job);
  const size_t classes = validator.response().classes;
  if (models.empty()) {
    models.push_back({classes == 0 ? ModelName::linear
                                   : (classes == 2 ? ModelName::logistic : ModelName::centroid)});
  }
  check_model_options(models, table, classes, options);

  std::map<std::pair<size_t, bool>, Features> coded;
  std::vector<Candidate> candidates;
  for (size_t index = 0; index < table.formulas().size(); ++index) {
    for (const Model& model : models) {
      const Pipeline pipeline = pipeline_of(model, models, options);
      Features& features = coded[{index, pipeline.codes_every_level()}];
      if (features.names.empty())
        features = table.features(index, table.rows(), pipeline.codes_every_level());
      const std::string& formula = table.formulas()[index].text;
      check_width(features, pipeline, formula, options);
      using Predicts = Learner::Predicts;
      const auto predictor = [&, pipeline](const Response& response) {
        return predictor_for(
            {pipeline, features, response, validator.grouping(), job.key_of(1), job.progress});
      };
      candidates.push_back(
          {formula, name_of(model),
           classes == 0
               ? Predicts::numbers
               : (model.name == ModelName::centroid ? Predicts::scores : Predicts::probabilities),
           predictor, pipeline.chooses_penalty()});
    }
  }
  return validator.run(
      candidates,
      steps_within_folds(options, std::ranges::any_of(candidates, &Candidate::is_random)));
}

}  // namespace restrap
