#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/learner.hpp"
#include "verb/validator/validator.hpp"

namespace restrap {
namespace {

// A model with no features. With no response either, it is of a constant.
std::vector<ModelFormula> formula_of(const std::string& response, const Options& options) {
  if (!options.model.empty() || options.select || options.penalty || options.samples) {
    fail(
        "⟦model⟧, ⟦select⟧, ⟦penalty⟧ and ⟦samples⟧ are for the built-in models. Put such steps "
        "inside your own.");
  }
  ModelFormula formula("0 ~ 1");
  formula.text = response;
  if (!response.empty()) {
    formula.response = {{.kind = Syntax::Kind::name, .end = response.size(), .text = response},
                        response};
  }
  return {formula};
}

std::vector<uint32_t> rows_of_data(std::span<const Row> places, std::span<const Row> used) {
  std::vector<uint32_t> rows;
  rows.reserve(places.size());
  for (const Row place : places) rows.push_back(used[place]);
  return rows;
}

void copy_checked(const Learner& learner, std::string_view what, std::span<const double> given,
                  std::span<double> out, const std::function<bool(double)>& is_allowed) {
  if (given.size() != out.size()) {
    fail("{} gave {} {} for {}.", in_quotes(learner.name), given.size(), what,
         counted(static_cast<double>(out.size()), "test row"));
  }
  if (const auto bad = std::ranges::find_if_not(given, is_allowed); bad != given.end()) {
    fail("{} gave {} among its {}.", in_quotes(learner.name), *bad, what);
  }
  std::ranges::copy(given, out.begin());
}

Predictor predictor_of(const Learner& learner, const Response& response,
                       std::span<const Row> used) {
  return {[&, used](std::span<const Row> train, std::span<const Row> test, Predicted out) {
    const Values known = Values(std::span(response.values)).at_rows(train);
    const Predictions made = learner.fit_and_predict(
        {rows_of_data(train, used), rows_of_data(test, used), known, response.classes});
    const auto classes = static_cast<double>(response.classes);
    copy_checked(learner, classes > 0 ? "class codes" : "predictions", made.values, out.values,
                 [&](double x) {
                   return classes > 0 ? x >= 0 && x < classes && x == std::floor(x)
                                      : std::isfinite(x);
                 });
    if (out.scores.empty() || learner.predicts < Learner::Predicts::scores) return;
    const bool are_chances = learner.predicts == Learner::Predicts::probabilities;
    copy_checked(learner, are_chances ? "probabilities" : "scores", made.scores, out.scores,
                 [&](double x) { return are_chances ? x >= 0 && x <= 1 : !std::isnan(x); });
  }};
}

// The rounds of every splitting.
class SplitMaker {
 public:
  SplitMaker(const ModelData& data, const Job& job, bool has_classes)
      : splittings_(data, job.options), used_(data.rows()), key_(job.key_of(0)) {
    std::vector<std::string> names;
    has_classes = has_classes || data.response_is_category() || data.response_has_two_values();
    response_ = data.response(used_, has_classes ? &names : nullptr);
  }

  size_t size() const {
    size_t count = 0;
    for (const Splitting& splitting : splittings_.all) count += splitting.rounds * splitting.folds;
    return count;
  }

  Split operator()(size_t index) const {
    for (const Splitting& splitting : splittings_.all) {
      if (index >= splitting.rounds * splitting.folds) {
        index -= splitting.rounds * splitting.folds;
        continue;
      }
      const Round round = splitting.round(index / splitting.folds, splittings_.units,
                                          splittings_.grouping, response_, key_);
      const size_t fold = index % splitting.folds;
      return {rows_of_data(round.train(fold), used_), rows_of_data(round.test(fold), used_)};
    }
    fail("There are only {} splits.", size());
  }

 private:
  Splittings splittings_;
  std::vector<Row> used_;
  Key key_;
  Response response_;
};

}  // namespace

Splits splits(const Data& data, const std::string& response, const Options& options,
              bool has_classes) {
  Job job("cv", options);
  if (!options.metric.empty() || options.nested || options.permutations || options.level) {
    fail("⟦metric⟧, ⟦nested⟧, ⟦permutations⟧ and ⟦level⟧ are for scores, not for splits.");
  }
  const SplitMaker maker(ModelData(data, formula_of(response, options), job), job, has_classes);
  return {maker.size(), maker, job.settings.seed};
}

Record cv(const Data& data, const std::string& response, const std::vector<Learner>& learners,
          const Options& options, std::span<const Split> given) {
  if (learners.empty() || response.empty()) fail("cv needs a response and at least one learner.");
  Options own = options;
  own.threads = options.threads.value_or(1);
  Job job("cv", own);
  const ModelData table(data, formula_of(response, options), job);
  const bool has_classes = learners[0].predicts != Learner::Predicts::numbers;
  if (!has_classes && table.response_is_category()) {
    fail("{} predicts numbers, but {} holds text.", in_quotes(learners[0].name),
         in_quotes(response));
  }
  std::vector<Candidate> candidates;
  for (const Learner& learner : learners) {
    if ((learner.predicts != Learner::Predicts::numbers) != has_classes) {
      fail("Learners of numbers and of classes cannot be compared.");
    }
    if (std::ranges::find(candidates, learner.name, &Candidate::model) != candidates.end()) {
      fail("Two learners are named {}. Give them different names.", in_quotes(learner.name));
    }
    candidates.push_back({response, learner.name, learner.predicts, [&](const Response& of) {
                            return predictor_of(learner, of, table.rows());
                          }});
  }
  return Validator(table, has_classes, job, given).run(candidates);
}

}  // namespace restrap
