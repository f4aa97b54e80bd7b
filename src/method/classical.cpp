#include "method/classical.hpp"

#include <algorithm>
#include <cmath>

#include "base/random/probability.hpp"
#include "method/bootstrap/methods.hpp"

namespace restrap {
namespace {

// `units` are those of the means, or of their difference.
std::optional<Classical> t_test(std::string name, const Inquiry& inquiry, const Rescaling& units,
                                double null) {
  const Settings& settings = inquiry.settings;
  Comparison of_means = inquiry.question.comparison;
  if (of_means.grouping == GroupLayout::one) of_means.arms[0].sample.columns.resize(1);
  const auto plan = of_means.plan(plain_mean(), Effect::difference);
  const Design& design = plan->parts()[0].design();
  if (design.scheme.blocks || design.clustered())
    name += design.scheme.blocks ? " on blocks" : " on clusters";
  if (design.strata.size() > 1) name += ", stratified";
  std::vector<Sample> samples =
      with_fitted_blocks(plan, settings, inquiry.workers.progress())->samples();
  for (Sample& sample : samples) sample.design.scheme.subsample = 0;
  Bootstrap mean(std::make_shared<const Plan>(std::move(samples), plan->recipe()), Key(0), 0,
                 inquiry.workers);
  const double error = mean.analytic_error() * std::abs(units.scale);
  if (!(error > 0)) return std::nullopt;
  const double t = (units(mean.estimate()) - null) / error;
  const double df = mean.degrees_of_freedom();
  const Limits limits = t_limits(units(mean.estimate()), error, df);
  return Classical{std::move(name),
                   t,
                   df,
                   student_p_values(t, df).p(settings.confidence.alternative, true),
                   settings.confidence.low(limits).value,
                   settings.confidence.high(limits).value};
}

Classical pearson_test(const Question& question, double n, const Confidence& confidence) {
  const double r = question.estimate;
  const double t =
      std::copysign(1, question.units.scale) * r * std::sqrt((n - 2) / ((1 - r) * (1 + r)));
  const Limits fisher = rescaled_limits(
      [&](double p) {
        return Limit{std::tanh(std::atanh(r) + normal_quantile(p) / std::sqrt(n - 3))};
      },
      question.units.scale, question.units.offset);
  return {"Pearson t-test",
          t,
          n - 2,
          student_p_values(t, n - 2).p(confidence.alternative, true),
          confidence.low(fisher).value,
          confidence.high(fisher).value};
}

}  // namespace

PValues student_p_values(double t, double df) {
  if (std::isnan(t)) return {};
  PValues p{student_cdf(t, df), student_cdf(-t, df)};
  p.absolute = p.p(Alternative::two_sided, true);
  return p;
}

std::optional<Classical> classical_test(const Inquiry& inquiry, double null) {
  const Question& question = inquiry.question;
  const Traits& traits = question.definition.traits();
  const GroupLayout grouping = question.comparison.grouping;
  const auto has_spread = [](const Arm& arm) { return arm.sample.design.independent_units() > 1; };
  if (!std::ranges::all_of(question.comparison.arms, has_spread)) return std::nullopt;
  if (grouping != GroupLayout::one) {
    if (!traits.is_location() || traits.columns > 1) return std::nullopt;
    return t_test(grouping == GroupLayout::paired ? "paired t-test" : "Welch t-test", inquiry,
                  {question.scale_of_groups}, question.effect == Effect::difference ? null : 0);
  }
  if (traits.is_location()) return t_test("t-test of the mean", inquiry, question.units, null);
  const Design& design = question.comparison.arms[0].sample.design;
  if (traits.kind != Traits::Kind::pearson || !traits.is_association() ||
      !inquiry.wishes.null_is_no_effect || !design.is_simple() || design.size() < 4) {
    return std::nullopt;
  }
  return pearson_test(question, design.size(), inquiry.settings.confidence);
}

}  // namespace restrap
