// How each interval that the policy can plan is made. Nothing is chosen here.
#include "method/policy/recipes.hpp"

#include <algorithm>
#include <cmath>

#include "engine/routes/observed.hpp"
#include "method/bootstrap/association_limits.hpp"
#include "method/bootstrap/rank_intervals.hpp"

namespace restrap {
namespace {

class Recipes {
 public:
  Recipes(const IntervalPlan& plan, const Question& question, Bootstrap& bootstrap,
          const Confidence& confidence)
      : plan_(plan),
        question_(question),
        comparison_(question.comparison),
        bootstrap_(bootstrap),
        parts_(bootstrap.plan().parts()),
        confidence_(confidence),
        scale_(scale_of(plan.scale)) {}

  Limits limits(const std::function<Limits()>& of_test) {
    using enum IntervalPlan::Recipe;
    switch (plan_.recipe) {
      case unbounded:
        return open_limits();
      case student:
        return t_method_on(bootstrap_, scale_, bootstrap_.analytic_error());
      case inverted_test:
        return question_.effect == Effect::hedges_g ? as_hedges_g(of_test()) : of_test();
      case permutation_t:
        return of_test();
      case binomial:
        return clopper_pearson_limits(proportion(0));
      case two_binomials:
        return question_.effect == Effect::ratio
                   ? proportion_ratio_limits(proportion(0), proportion(1))
                   : newcombe_limits(proportion(0), proportion(1));
      case paired_binomials:
        return of_changes();
      case share_of_rows:
        return share_limits(question_.definition.traits().metric->form, parts_[0], confidence_);
      case end_point:
      case ranks:
        return parts_[0].is_weighted() ? of_groups_apart({})
                                       : quantile_limits(bootstrap_, confidence_, scale_);
      case ranks_and_percentile:
        return parts_[0].is_weighted()
                   ? of_groups_apart(expanded(percentile()))
                   : quantile_limits(bootstrap_, confidence_, kPlainScale, expanded(percentile()));
      case widened_score:
        return of_scores(bootstrap_.analytic_error());
      case bca_and_score:
        return union_limits(expanded(bca_method(bootstrap_)), of_scores(0));
      case fisher_z:
        return correlation_limits(bootstrap_, question_.definition.traits().kind);
      case robust_slope:
        return slope_limits(bootstrap_);
      case log_ratio_t:
        return question_.effect == Effect::ratio
                   ? studentized_method(bootstrap_, kLogScale, plan_.sides)
                   : difference_from_ratio();
      case posterior:
        return percentile();
      case bca:
        return bca_method(bootstrap_);
      case expanded_bca:
        return expanded(bca_method(bootstrap_));
      case expanded_percentile:
        return expanded(percentile());
      case bca_and_percentile:
        return expanded(union_limits(bca_method(bootstrap_), percentile()));
      case beta_weights_t:
        return with_beta_weights();
      case beta_weights_and_jackknife:
        return union_limits(with_beta_weights(), jackknife_t_method(bootstrap_, jackknife_scale()));
      case bootstrap_t:
        return studentized(bootstrap_);
      case bootstrap_t_and_percentile:
        return union_limits(studentized(bootstrap_), percentile());
      case bootstrap_t_and_subsamples:
        return with_subsamples(studentized(bootstrap_));
    }
    return {};
  }

  Proportion proportion(size_t group) const {
    const Design& design = parts_[group].design();
    if (parts_.size() == 1 || design.strata.size() == 1)
      return proportion_of(parts_[group], confidence_);
    // Within strata, the size is that of a simple sample with the same variance. Where none shows,
    // or a stratum is too small to show its own, it is Kish's.
    const Plan own({parts_[group].sample()},
                   comparison_.plan_of_group(question_.definition, group)->recipe());
    const auto [share, error] = observe(own, true, progress());
    const bool shows_spread = error > 0 && std::ranges::all_of(design.strata, [&](Range stratum) {
                                return design.independent_units(stratum) > 1;
                              });
    return {std::clamp(share, 0.0, 1.0),
            shows_spread ? 1 + share * (1 - share) / square(error) : kish_size(group)};
  }

 private:
  Progress& progress() const { return bootstrap_.workers().progress(); }
  Limits percentile() { return percentile_limits(bootstrap_.distribution()); }
  Limits studentized(Bootstrap& of) const { return studentized_method(of, scale_, plan_.sides); }

  Limits expanded(Limits limits) const {
    const auto df = [](const Part& part) { return part.design().degrees_of_freedom(); };
    const Part& least = *std::ranges::min_element(parts_, {}, df);
    return expanded_limits(std::move(limits), df(least), least.design().strata.size());
  }

  std::shared_ptr<const Plan> on_same_samples(Recipe recipe) const {
    return std::make_shared<const Plan>(bootstrap_.plan().samples(), std::move(recipe));
  }

  Limits as_hedges_g(Limits of_difference) {
    const auto difference = comparison_.plan(question_.definition, Effect::difference);
    const auto [factor, error] =
        observe(*on_same_samples(comparison_.per_pooled_sd(false)), true, progress());
    return product_limits(std::move(of_difference), observe(*difference, false, progress()).value,
                          factor, error / factor, bootstrap_.degrees_of_freedom());
  }

  Limits difference_from_ratio() {
    const auto plan_of = [&](const std::function<Term(Term, Term)>& both) {
      return on_same_samples(comparison_.recipe(question_.definition, both));
    };
    Bootstrap ratio(plan_of([](Term a, Term b) { return quotient(b, a); }), bootstrap_.key(),
                    bootstrap_.resamples(), bootstrap_.workers());
    const auto [a, a_error] =
        observe(*plan_of([](Term first, Term) { return first; }), true, progress());
    const auto [b, b_error] =
        observe(*plan_of([](Term, Term second) { return second; }), true, progress());
    return difference_limits(studentized_method(ratio, kLogScale, plan_.sides), {a, b},
                             {a_error, b_error});
  }

  // Pairs of 0s and 1s come as one column of differences.
  Limits of_changes() const {
    const Values& changes = parts_[0].variable(0).values();
    return paired_proportion_limits(static_cast<double>(std::ranges::count(changes, 1)),
                                    static_cast<double>(std::ranges::count(changes, -1)),
                                    parts_[0].design().size());
  }

  Limits of_scores(double error) const {
    const bool is_delta = question_.effect == Effect::cliffs_delta;
    const Limits limits = ranking_of(question_, bootstrap_).limits(is_delta ? error / 2 : error);
    return is_delta ? rescaled_limits(limits, 2, -1) : limits;
  }

  // Weighted rows count as the observations that would be as precise (Kish, 1965), unless clusters
  // or blocks bring a design effect of their own. No weight moves a minimum or a maximum.
  Limits of_groups_apart(const Limits& rest) const {
    Comparison apart{GroupLayout::independent, comparison_.arms};
    const bool is_of_ends = plan_.recipe == IntervalPlan::Recipe::end_point;
    for (size_t group = 0; group < comparison_.weights.size() && !is_of_ends; ++group) {
      Design& design = apart.arms[group].sample.design;
      if (parts_.size() == 2) design.scheme.blocks = parts_[group].design().scheme.blocks;
      const double kept = design.clustered() || design.scheme.blocks
                              ? 1
                              : std::round(kish_size(group)) / design.size();
      std::vector<double> counts(design.rows);
      for (size_t row = 0; row < counts.size(); ++row)
        counts[row] = design.count(row) * comparison_.weights[group][row] * kept;
      design.counts = std::move(counts);
    }
    Bootstrap plain(apart.plan(question_.definition, question_.effect), bootstrap_.key(), 0,
                    bootstrap_.workers());
    const Limits margins = quantile_limits(plain, confidence_, rest ? kPlainScale : scale_);
    return rest ? union_limits(margins, rest) : margins;
  }

  double kish_size(size_t group) const {
    const Design& design = comparison_.arms[group].sample.design;
    if (comparison_.weights.empty()) return design.size();
    double squares = 0;
    for (size_t row = 0; row < design.rows; ++row)
      squares += design.count(row) * square(comparison_.weights[group][row]);
    return square(design.size()) / squares;
  }

  Limits with_beta_weights() const {
    Bootstrap weighted = bootstrap_.redesigned(
        [](Design& design, size_t) { design.scheme.weights = "beta-weights"; });
    return studentized(weighted);
  }

  const Scale& jackknife_scale() const {
    const bool is_spread = comparison_.grouping == GroupLayout::one && question_.estimate > 0 &&
                           question_.definition.traits().is_spread();
    return is_spread ? kLogScale : scale_;
  }

  // Subsamples that are most of the data, or that often have no spread, add nothing.
  Limits with_subsamples(const Limits& limits) const {
    Bootstrap subsampled = bootstrap_.redesigned([](Design& design, size_t) {
      const double block = design.scheme.blocks ? design.scheme.blocks->length : 1;
      const double size = std::sqrt(static_cast<double>(design.units()) * block);
      design.scheme.subsample =
          std::min(design.units() - 1, static_cast<size_t>(std::max(3.0, size)));
    });
    if (subsampled.subsampled_share() > 0.5) return limits;
    const std::vector<double>& errors = subsampled.replicates_with_errors().errors;
    const auto flat = static_cast<double>(std::ranges::count(errors, 0));
    if (flat > 0.4 * confidence_.tail() * static_cast<double>(errors.size())) return limits;
    return union_limits(limits, studentized(subsampled));
  }

  const IntervalPlan& plan_;
  const Question& question_;
  const Comparison& comparison_;
  Bootstrap& bootstrap_;
  const Parts& parts_;
  const Confidence& confidence_;
  const Scale& scale_;
};

}  // namespace

const Scale& scale_of(Traits::Scale scale) {
  return *std::array{&kPlainScale, &kSquaredScale, &kLogScale,
                     &kFisherScale}[static_cast<size_t>(scale)];
}

Choice finished(const IntervalPlan& plan, Limits limits, double estimate, ValueRange bounds) {
  return {
      std::string(plan.method), std::string(plan.reason),
      holding_limits(bounded_limits(std::move(limits), bounds.lowest, bounds.highest), estimate)};
}

Choice follow(const IntervalPlan& plan, const Question& question, Bootstrap& bootstrap,
              const Confidence& confidence, const std::function<Limits()>& of_test) {
  Recipes recipes(plan, question, bootstrap, confidence);
  Choice choice = finished(plan, recipes.limits(of_test), question.estimate, bounds_of(question));
  if (plan.recipe == IntervalPlan::Recipe::binomial &&
      bootstrap.plan().parts()[0].design().is_simple())
    choice.exact_test = binomial_test(recipes.proportion(0));
  return choice;
}

}  // namespace restrap
