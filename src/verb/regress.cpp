#include <algorithm>

#include "base/support/text.hpp"
#include "method/regression/coefficient_methods.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/verbs.hpp"
#include "statistic/reshape.hpp"
#include "verb/input/model_data.hpp"
#include "verb/input/repeated_units.hpp"
#include "verb/input/row_order.hpp"

namespace restrap {
namespace {

bool is_logistic(const ModelData& data, const Options& options) {
  if (options.model.size() > 1) fail("regress takes one ⟦model⟧. To compare models, use cv.");
  if (options.model.empty()) {
    return data.response_is_category() || data.response_has_two_values() ||
           !options.positive.empty();
  }
  if (choice_of("model", options.model[0], {"linear", "logistic"}) == 1) return true;
  if (data.response_is_category()) {
    fail("linear needs numbers, but {} holds classes. Use logistic.",
         in_quotes(data.response_name()));
  }
  return false;
}

// Nothing if the options leave it to the policy.
std::optional<RegressionPlan> stated_plan(const Job& job, bool has_classes) {
  using enum RegressionMethod;
  const Options& options = job.options;
  if (options.method.empty() && options.wild.empty()) return std::nullopt;
  const bool has_blocks = job.settings.scheme.blocks.has_value();
  const RegressionMethod method =
      options.method.empty()
          ? wild
          : enum_of<RegressionMethod>("method", options.method, kRegressionMethods);
  const RegressionPlan plan{method, choice_of("wild", options.wild, {"rademacher", "webb"}) == 1,
                            ""};
  const std::string& name = kRegressionMethods[static_cast<size_t>(method)];
  if (method != wild && !options.wild.empty()) fail("⟦wild⟧ applies only to ⟦method=wild⟧.");
  if (method == jackknife && options.resamples) {
    fail("⟦resamples⟧ does not apply to the jackknife, which draws nothing.");
  }
  if (method != wild && method != residual) return plan;
  if (has_classes) {
    fail(
        "⟦method={}⟧ needs the residuals of least squares, but the response has two classes. Use "
        "pairs, or for a response of numbers ⟦model=linear⟧.",
        name);
  }
  if (has_blocks)
    fail("⟦method={}⟧ does not keep a series' dependence. Use pairs, which resamples blocks.",
         name);
  if (method == wild && !options.strata.empty()) {
    fail("⟦strata⟧ does not apply to ⟦method=wild⟧, which keeps every row in its place.");
  }
  return plan;
}

bool is_designed(const Features& features) {
  constexpr size_t kMostLevels = 6;
  for (size_t column = 1; column < features.names.size(); ++column) {
    std::vector<double> levels;
    for (size_t row = 0; row < features.x.rows(); ++row) {
      const double value = features.x[row][column];
      if (std::ranges::find(levels, value) == levels.end()) levels.push_back(value);
      if (levels.size() > kMostLevels) return false;
    }
  }
  return true;
}

// The wild and residual methods need a row for each observation.
std::optional<Layout> expanded_for(const Layout& layout, RegressionMethod method) {
  const bool needs_rows = method == RegressionMethod::residual ||
                          (method == RegressionMethod::wild && !layout.design.clustered());
  if (!needs_rows || layout.design.counts.empty()) return std::nullopt;
  const Sample each =
      expand_counts({{Vector(layout.rows.begin(), layout.rows.end())}, layout.design});
  return Layout{{each.columns[0].begin(), each.columns[0].end()}, each.design};
}

void check_sizes(const Design& design, size_t coefficients, RegressionMethod method) {
  constexpr size_t kMostCoefficients = 2000;
  check_design(design, "the data");
  if (coefficients > kMostCoefficients) {
    fail("The model has {} coefficients; the limit is {}.",
         with_commas(static_cast<double>(coefficients)), with_commas(kMostCoefficients));
  }
  if (design.size() <= static_cast<double>(coefficients)) {
    fail("The model has {} but the data has only {}, which leaves nothing to judge them by.",
         counted(static_cast<double>(coefficients), "coefficient"), counted(design.size(), "row"));
  }
  if (method != RegressionMethod::residual || !design.clustered()) return;
  const auto [least, most] = std::ranges::minmax(design.clusters, {}, &Range::size);
  if (least.size() != most.size()) {
    fail(
        "⟦method=residual⟧ swaps whole clusters' residuals, but these have from {} to {} rows. Use "
        "wild or pairs.",
        least.size(), most.size());
  }
}

// Adds a result for each coefficient to the job's record.
CoefficientDesigns fit(const ModelData& data, const Layout& rows, Job& job) {
  std::optional<Layout> expanded;
  const Layout* layout = &rows;
  const Options& options = job.options;
  const bool has_classes = is_logistic(data, options);
  const std::optional<RegressionPlan> stated = stated_plan(job, has_classes);
  std::vector<std::string> classes;
  Response response = data.response(layout->rows, has_classes ? &classes : nullptr);
  if (response.classes > 2) {
    fail(
        "Logistic regression needs two classes, but {} has {}: {}. Set one against the rest with "
        "⟦positive⟧.",
        in_quotes(data.response_name()), classes.size(), listed(classes));
  }
  Features features = data.features(0, layout->rows, false);
  ModelFacts facts{.observations = layout->design.size(),
                   .coefficients = static_cast<double>(features.names.size()),
                   .has_classes = has_classes,
                   .is_designed = [&] { return is_designed(features); },
                   .has_strata = layout->design.strata.size() > 1,
                   .has_clusters = layout->design.clustered(),
                   .has_blocks = layout->design.scheme.blocks.has_value(),
                   .asks_for_bca = job.settings.asks_for("bca") && !job.settings.wants_all,
                   .is_bayesian = options.bayesian};
  RegressionPlan plan = stated ? *stated : choose_regression(facts);
  if ((expanded = expanded_for(rows, plan.method))) {
    layout = &*expanded;
    response = data.response(layout->rows, nullptr);
    features = data.features(0, layout->rows, false);
  }
  check_sizes(layout->design, features.names.size(), plan.method);
  const Regression regression(features, response, layout->design,
                              plan.method != RegressionMethod::residual);
  const bool has_order = !options.independent && options.counts.empty();
  CoefficientDesigns designs(
      regression, response, has_order ? data.clues().listing() : ListingOf(),
      !options.bayesian && (!stated || plan.method == RegressionMethod::pairs), job);
  facts.has_blocks = designs.for_auto.has_value();
  if (!stated && facts.has_blocks) plan = choose_regression(facts);
  add_coefficients(
      {regression, features.names, layout->design, designs, data.formulas()[0].text, plan}, job);
  return designs;
}

void explain_order(const ModelData& data, const Layout& layout, const CoefficientDesigns& designs,
                   Job& job) {
  const Result& result = job.record.results[designs.patterned];
  const Reading reading =
      other_reading(designs.pattern, designs.for_auto.has_value(), data.clues(), layout,
                    [](const OtherColumn& column) {
                      return column.whole()->levels.size() >= kUnitsOfModel.fewest_to_resample;
                    });
  const auto reread = [&] {
    Rereading again(reading, job,
                    static_cast<double>(layout.design.rows * job.record.results.size()), true);
    fit(data, again.design(data.table()).arrange(data.rows()), again.job());
    return again.job().record.results[designs.patterned];
  };
  report_order(designs.pattern, reading, result,
               result.intervals.empty() ? std::nullopt : Rereading::interval_of(reread), job);
}

}  // namespace

Record regress(const Data& data, const std::string& formula, const Options& options) {
  Job job("regress", options);
  const ModelData table(data, {ModelFormula(formula)}, job);
  DesignColumns design = table.design_columns();
  Layout layout = design.arrange(table.rows());
  // Residuals can be swapped only between clusters of one size.
  const UnitRule rule =
      same_ignoring_case(options.method, "residual") ? kOnlyWarnOfUnits : kUnitsOfModel;
  const GroupRows rows{table.clues(), layout};
  if (const auto column = settle_repeated_units({&rows, 1}, rule, job)) {
    design.set_clusters(*labels_of(table.clues(), *column));
    layout = design.arrange(table.rows());
  }
  job.note(table.reference_notes());
  if (const CoefficientDesigns designs = fit(table, layout, job); designs.pattern)
    explain_order(table, layout, designs, job);
  return job.finish();
}

}  // namespace restrap
