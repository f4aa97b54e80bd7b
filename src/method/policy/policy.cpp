// Ordered tables: for tests, for intervals and for regressions. In each, the first row that
// applies is used. docs/coverage.md has the evidence.
#include "method/policy/policy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "statistic/metric.hpp"

namespace restrap {
namespace {

using Kind = Traits::Kind;
using Smoothness = Traits::Smoothness;
using By = TestPlan::Recipe;
using Way = IntervalPlan::Recipe;

// Past this, resampling sees a correlation's skew better than a formula does.
constexpr double kManyPairs = 100;
// Past this, a jackknife of a function, or each resample's standard error, outweighs the bootstrap.
constexpr double kLarge = 10'000;
// With fewer, a large effect leaves the arrangements too alike to give a critical value.
constexpr double kEnoughArrangements = 200;
constexpr double kMostCountedRows = 2e6;

template <class Plan, class Of = Facts>
struct Rule {
  bool (*applies)(const Of&);
  Plan plan;
};

template <class Plan, class Of, size_t kRows>
Plan first_of(const Rule<Plan, Of> (&rules)[kRows], const Of& facts) {
  return std::ranges::find_if(rules, [&](const auto& rule) { return rule.applies(facts); })->plan;
}

#define WHEN(condition) []([[maybe_unused]] const auto& f) -> bool { return condition; }

// The terms that the rows use.

bool compares(const Facts& f) { return f.design.grouping != GroupLayout::one; }
bool is_apart(const Facts& f) { return f.design.grouping == GroupLayout::independent; }
bool is_paired(const Facts& f) { return f.design.grouping == GroupLayout::paired; }
bool is_smooth(const Facts& f) { return f.traits.smoothness == Smoothness::smooth; }
bool is_function(const Facts& f) { return f.traits.smoothness == Smoothness::opaque; }
bool is_stated(const Facts& f) { return !f.wishes.stated.empty(); }
bool is_difference(const Facts& f) { return f.wishes.effect == Effect::difference; }
bool has_units(const Facts& f) { return is_difference(f) || f.wishes.effect == Effect::ratio; }
bool is_cliffs(const Facts& f) { return f.wishes.effect == Effect::cliffs_delta; }
bool is_of_means(const Facts& f) { return f.traits.is_mean() && !is_cliffs(f); }
bool is_proportion(const Facts& f) { return is_of_means(f) && f.findings.is_binary; }
bool is_shift(const Facts& f) {
  return f.traits.is_location() && is_difference(f) && !is_proportion(f);
}
bool ranks_scores(const Facts& f) { return is_cliffs(f) || f.traits.ranks_scores; }
bool is_unequal(const Facts& f) { return f.design.fewest_units != f.design.most_units; }

bool has_plain_rows(const Facts& f) {
  return !f.design.has_strata && !f.design.has_clusters && !f.design.has_blocks;
}

bool has_stated_blocks(const Facts& f) {
  return f.design.has_blocks && !f.design.blocks_were_found;
}

bool is_two_by_two(const Facts& f) {
  return is_proportion(f) && has_units(f) && is_apart(f) && !f.design.has_clusters;
}

// Resamples of such a statistic are far nearer to symmetric as the log of a ratio.
bool suits_log_ratio(const Facts& f) {
  return compares(f) && has_units(f) && is_smooth(f) && !f.findings.is_at_bound &&
         (f.traits.is_spread() || f.traits.scale == Traits::Scale::log) &&
         f.findings.fewest_apart >= 3;
}

// The bootstrap of a statistic that moves in steps spreads too far: it all but never finds a
// difference in iqr. Quantiles have their ranks instead.
bool suits_permutation_t(const Facts& f) {
  const bool suits_steps = !f.findings.is_extreme && f.traits.kind != Kind::quantile;
  const bool suits_smooth = !suits_log_ratio(f) && !ranks_scores(f);
  return is_apart(f) && !is_function(f) && (is_smooth(f) ? suits_smooth : suits_steps) &&
         has_units(f) && !f.design.has_strata && !f.findings.is_at_bound &&
         f.design.arrangements >= kEnoughArrangements;
}

bool cannot_reach_level(const Facts& f) {
  const bool is_two_sided = f.wishes.confidence.tails() == 2;
  const bool counts_twice = f.design.is_mirrored || f.wishes.sides == Sides::equal_tails;
  const double smallest_p = (is_two_sided && counts_twice ? 2 : 1) / f.design.arrangements;
  return smallest_p > (1 - f.wishes.confidence.level) * (1 + 1e-9);
}

// Between groups, the skew that a sample shows is mostly noise, and following it misses a null of
// sparse revenue 12% of the time. The same goes for the few blocks of a series.
Sides bootstrap_sides(const Facts& f) {
  if (f.wishes.confidence.tails() == 1) return Sides::equal_tails;
  const bool is_noisy = (compares(f) || f.design.has_blocks) && !f.design.is_subsampled;
  return f.wishes.sides.value_or(is_noisy ? Sides::symmetric : Sides::equal_tails);
}

Sides permutation_sides(const Facts& f) {
  return f.wishes.confidence.tails() == 1 ? Sides::equal_tails
                                          : f.wishes.sides.value_or(Sides::symmetric);
}

Traits::Scale best_scale(const Facts& f) {
  if (f.findings.is_at_bound) return Traits::Scale::plain;
  if (!compares(f)) return f.traits.scale;
  if (is_cliffs(f)) return Traits::Scale::fisher;
  return f.wishes.effect == Effect::ratio && f.findings.keeps_sign ? Traits::Scale::log
                                                                   : Traits::Scale::plain;
}

bool is_plain_bootstrap_t(const Facts& f);

// Tests.

const Rule<TestPlan> kTestsOfTwoGroups[] = {
    // Where labels cannot be moved.
    {WHEN(f.design.is_partitioned), {By::interval, "rows are not permuted across partitions"}},
    {WHEN(has_stated_blocks(f) && is_stated(f) && f.traits.is_location() && is_difference(f)),
     {By::bootstrap, "rows of a series cannot be permuted"}},
    {WHEN(has_stated_blocks(f) || (f.design.has_blocks && !is_stated(f))),
     {By::interval, "rows of a series cannot be permuted"}},
    {WHEN(f.design.is_bayesian), {By::interval, "weights are drawn, not permutations"}},
    {WHEN(f.design.is_subsampled), {By::interval, "subsamples are drawn, not permutations"}},
    {WHEN(f.design.grouping == GroupLayout::joint),
     {By::interval, "clusters have rows in both groups"}},
    {WHEN(is_paired(f) && is_cliffs(f) && f.wishes.stat != TestStat::rank),
     {By::interval, "Cliff's delta of pairs has no permutation test"}},
    {WHEN(!f.wishes.null_is_no_effect && !is_shift(f)),
     {By::interval, "that null is not a shift of the data"}},
    {WHEN(is_two_by_two(f) && f.wishes.exactness != Exactness::never),
     {By::two_by_two, "given its margins, a table of counts is hypergeometric"}},
    {WHEN(f.design.has_counts && f.design.observations > kMostCountedRows),
     {By::interval, "the counts stand for too many rows to permute"}},

    {WHEN(is_stated(f) || (f.wishes.asks_for_inversion && f.wishes.names_interval)),
     {By::permutation, "an option asks for it"}},

    // Where moving them would not hold the level.
    {WHEN(f.traits.depends_on_size() && is_unequal(f)),
     {By::interval, "totals of unequal groups differ under every arrangement"}},
    {WHEN(!is_smooth(f) && is_unequal(f)),
     {By::interval, "permuting unequal groups rejects too often when their spreads differ"}},
    {WHEN(f.design.is_reweighted && !is_of_means(f)),
     {By::interval, "the effect within strata is not what the arrangements compare"}},

    {WHEN(is_of_means(f)), {By::permutation, "it is exact for groups that are alike"}},
    {WHEN(cannot_reach_level(f)), {By::permutation, "so few rows can be judged only exactly"}},
    {WHEN(f.wishes.names_interval), {By::permutation, "it is exact for groups that are alike"}},
    {WHEN(suits_permutation_t(f)),
     {By::permutation, "it is exact for groups that are alike, and gives the interval too"}},
    {WHEN(true), {By::interval, "the interval's method has no permutation test"}},
};

const Rule<TestPlan> kTestsOfOneSample[] = {
    {WHEN(f.design.is_bayesian), {By::interval, "weights are drawn, not permutations"}},
    {WHEN(f.wishes.method == OneSampleMethod::signs), {By::signs, "an option asks for it"}},
    {WHEN(f.wishes.method == OneSampleMethod::permute), {By::pairings, "an option asks for it"}},
    {WHEN(!f.wishes.method && f.traits.is_association() && f.wishes.null_is_no_effect &&
          !f.design.has_clusters && !f.design.is_subsampled && !has_stated_blocks(f) &&
          (is_stated(f) || (f.wishes.names_interval && !f.design.has_blocks))),
     {By::pairings, "it is exact for columns that are independent"}},
    {WHEN(!f.wishes.method && f.wishes.stat == TestStat::rank),
     {By::signs, "ranks are tested by their signs"}},
    {WHEN(!is_shift(f)), {By::interval, "the null is not a shift of the data"}},
    {WHEN(is_stated(f) || f.wishes.method || f.wishes.asks_for_inversion),
     {By::bootstrap, "use ⟦method=signs⟧"}},
    {WHEN(f.wishes.names_interval ? is_smooth(f) && !f.findings.has_heavy_tail
                                  : f.traits.columns == 1 && is_plain_bootstrap_t(f)),
     {By::bootstrap, "it is the test that bootstrap-t inverts"}},
    {WHEN(true), {By::interval, "shifted resamples do poorly here"}},
};

// To studentize a function takes a jackknife of every arrangement: n times the calls.
TestStat statistic_for(const Facts& f, By test) {
  const bool is_rearranged = test != By::bootstrap && test != By::interval;
  const bool stays_raw = is_function(f) || (is_paired(f) && !f.traits.is_mean()) ||
                         (test == By::pairings && f.traits.kind == Kind::kendall);
  return f.wishes.stat.value_or(is_rearranged && stays_raw ? TestStat::raw : TestStat::studentized);
}

std::string refusal_of(const TestPlan& plan, const Facts& f) {
  const Wishes& wishes = f.wishes;
  const bool is_studentized = wishes.stat == TestStat::studentized;
  if (plan.recipe == By::interval) {
    const bool is_binomial_test = !compares(f) && is_proportion(f) && has_plain_rows(f) &&
                                  !f.design.is_subsampled && !wishes.names_interval;
    if (!is_stated(f) || (is_binomial_test && wishes.stated == "⟦exact⟧")) return "";
    return fmt::format("{} does not apply here: {}, so p comes from inverting the interval.",
                       wishes.stated, plan.reason);
  }
  if (plan.recipe == By::bootstrap) {
    if (wishes.exactness != Exactness::always && plan.stat != TestStat::rank) return "";
    return fmt::format("{} does not apply to a bootstrap test: {}.",
                       plan.stat == TestStat::rank ? "⟦test-stat=rank⟧" : "⟦exact⟧", plan.reason);
  }
  if (compares(f)) {
    return is_paired(f) && is_studentized && !f.traits.is_mean()
               ? "⟦test-stat=studentized⟧ applies to pairs only for a mean. Use raw, or test the "
                 "differences: restrap test ⟦method=signs⟧."
               : "";
  }
  if (has_stated_blocks(f) || f.design.is_subsampled) {
    return "Rearranging rows breaks their order, so it cannot be combined with ⟦block⟧, ⟦time⟧ or "
           "⟦subsample⟧. Use ⟦method=bootstrap⟧.";
  }
  const size_t columns = plan.recipe == By::signs ? 1 : 2;
  const bool is_fit_function = is_function(f) && f.traits.columns == columns;
  if (plan.recipe == By::signs && !f.traits.is_centre() && !is_fit_function)
    return "Sign flips test a centre, such as mean(after - before) or a median.";
  if (plan.recipe == By::pairings && (!(f.traits.is_association() || is_fit_function) ||
                                      !wishes.null_is_no_effect || f.design.has_clusters)) {
    return "⟦method=permute⟧ tests whether cor, spearman, kendall, cov or slope of independent "
           "rows is 0. For anything else, use ⟦method=bootstrap⟧.";
  }
  if (is_function(f) && plan.stat != TestStat::raw)
    return "Only ⟦test-stat=raw⟧ applies to a function whose rows are rearranged.";
  return f.traits.kind == Kind::kendall && is_studentized
             ? "⟦test-stat=studentized⟧ does not apply to kendall, which is permuted as it is."
             : "";
}

// Intervals.

bool is_permuted(const Facts& f) {
  return compares(f) && !f.design.has_blocks &&
         first_of(kTestsOfTwoGroups, f).recipe == By::permutation;
}

bool is_metric(const Facts& f, Metric::Form form) {
  return !compares(f) && f.traits.metric != nullptr && f.traits.metric->form == form;
}

bool has_few_pairs(const Facts& f) {
  return !compares(f) && has_plain_rows(f) && f.traits.is_association() &&
         f.design.observations < kManyPairs;
}

bool is_flat(const Facts& f) { return f.findings.resampling().is_often_flat; }

constexpr IntervalPlan kPosterior = {
    Way::posterior, "bayesian",
    "it is the middle of the posterior, which is too narrow in a small sample"};

const Rule<IntervalPlan> kIntervals[] = {
    {WHEN(f.design.is_subsampled),
     {Way::bootstrap_t, "subsample",
      "self-normalised subsampling, which needs no variance or known rate"}},
    {WHEN(f.traits.needs_order),
     {Way::student, "t",
      "each join between blocks weakens a resample's autocorrelation, so only the blocks' standard "
      "error is used"}},
    {WHEN(f.findings.reference_may_be_zero),  // Fieller (1954)
     {Way::unbounded, "fieller",
      "the reference cannot be told from 0, so a ratio to it has no bounds; use "
      "⟦effect=difference⟧"}},
    {WHEN(f.design.has_only_sums && bootstrap_sides(f) == Sides::symmetric),
     {Way::bootstrap_t, "symmetric-t", "bootstrap-t needs only sums from each partition"}},
    {WHEN(f.design.has_only_sums),
     {Way::bootstrap_t, "studentized", "bootstrap-t needs only sums from each partition"}},

    {WHEN(f.design.is_bayesian && !f.findings.is_extreme), kPosterior},

    // Counts of successes.
    {WHEN(is_proportion(f) && !compares(f)),
     {Way::binomial, "clopper-pearson",
      "the values are 0 or 1, so the binomial interval is exact"}},
    {WHEN(is_two_by_two(f) || (is_proportion(f) && has_units(f) && is_apart(f) && !is_permuted(f))),
     {Way::two_binomials, "newcombe",
      "the values are 0 or 1, so the groups' binomial intervals are combined"}},
    {WHEN(is_proportion(f) && is_paired(f) && is_difference(f) && !f.design.has_clusters &&
          !f.design.has_blocks),
     {Way::paired_binomials, "bonett-price", "the values are 0 or 1, and are in pairs"}},
    {WHEN(is_metric(f, Metric::Form::share) && !f.design.has_blocks),
     {Way::share_of_rows, "clopper-pearson",
      "this is a share of rows, so the binomial interval holds"}},
    {WHEN(is_metric(f, Metric::Form::dice) && !f.design.has_blocks),
     {Way::share_of_rows, "clopper-pearson",
      "F1 rises with a share of rows, whose interval is binomial"}},

    // The permutation test's own.
    {WHEN(is_permuted(f) && cannot_reach_level(f) && !is_cliffs(f) &&
          (f.traits.is_central || !f.findings.is_extreme)),
     {Way::student, "t",
      "there are too few arrangements to reach this level, so it is Student's, which assumes "
      "normality"}},
    {WHEN(is_permuted(f) && is_of_means(f)),
     {Way::inverted_test, "inversion",
      "it holds the values that the studentized permutation test does not reject"}},
    {WHEN(is_permuted(f) && suits_permutation_t(f) &&
          statistic_for(f, By::permutation) == TestStat::studentized),
     {Way::permutation_t, "permutation-t",
      "the permutation test gives the multiple of the standard error"}},

    // Ranks.
    {WHEN(is_cliffs(f) && is_apart(f) && has_plain_rows(f) && f.design.fewest_units < kManyPairs),
     {Way::widened_score, "score",
      "Newcombe's score interval is widened if the jackknife shows more spread"}},
    {WHEN(f.findings.has_few_mistakes),
     {Way::bca_and_score, "bca-score",
      "few rows set the estimate, so an interval that needs no resampling widens the bootstrap's"}},
    {WHEN(is_cliffs(f) && is_paired(f)),
     {Way::student, "t", "the jackknife of the pairs gives the standard error"}},
    {WHEN(ranks_scores(f)),
     {Way::expanded_bca, "expanded-bca",
      "BCa allows for the skew of a bounded score, at levels widened as by t"}},
    {WHEN(f.findings.is_end_point && f.traits.kind == Kind::quantile &&
          (!compares(f) || is_apart(f))),
     {Way::end_point, "end-point",
      "no resample can pass the sample's extreme, so the gap to the next value sets the margin; "
      "this assumes that the distribution has an end"}},
    {WHEN(f.traits.kind == Kind::quantile && !compares(f)),
     {Way::ranks, "order-statistic", "ranks bound a quantile whatever the distribution"}},
    {WHEN(f.traits.kind == Kind::quantile && f.traits.is_central && is_apart(f) &&
          f.findings.is_extreme),
     {Way::student, "t",
      "a group is too small for ranks to bound its median, so it is Student's, which assumes "
      "normality"}},
    {WHEN(f.traits.kind == Kind::quantile && is_apart(f) &&
          (!f.design.has_strata || f.design.is_reweighted)),
     {Way::ranks, "order-statistic",
      "each group's quantile is bounded by ranks, and the two are combined"}},
    {WHEN(f.findings.is_extreme),
     {Way::ranks_and_percentile, "order-statistic",
      "the formula uses an extreme value, so rank bounds widen the percentile interval"}},
    {WHEN(f.traits.smoothness == Smoothness::stepwise),
     {Way::expanded_percentile, "expanded-percentile",
      "the formula moves in steps, which makes its standard error too unsteady to divide by"}},

    // The caller's functions.
    {WHEN(is_function(f) && f.design.observations > kLarge),
     {Way::expanded_percentile, "expanded-percentile",
      "the sample is large, and a jackknife of a function would cost more than the bootstrap"}},
    {WHEN(is_function(f) && f.findings.resampling().takes_few_values),
     {Way::bca_and_percentile, "bca-percentile",
      "the function takes few values, which misleads BCa, so the percentile interval widens it"}},
    {WHEN(is_function(f)),
     {Way::expanded_bca, "expanded-bca", "a function has no formula for its standard error"}},

    // Smooth formulas.
    {WHEN(has_few_pairs(f) && f.traits.is_correlation()),
     {Way::fisher_z, "fisher-z",
      "the margin that normal data would need is widened if the jackknife shows more spread"}},
    {WHEN(has_few_pairs(f) && f.traits.kind == Kind::slope),
     {Way::robust_slope, "robust-t",
      "the margin that normal data would need is widened if the jackknife shows more spread"}},
    {WHEN(suits_log_ratio(f)),
     {Way::log_ratio_t, "log-ratio-t",
      "bootstrap-t holds its level best on the log of the groups' ratio"}},
    {WHEN(f.findings.has_costly_errors && f.design.fewest_units >= kLarge && !f.design.has_blocks &&
          !f.findings.has_heavy_tail),
     {Way::bca, "bca", "at this size BCa is as accurate as bootstrap-t, and costs less"}},
    {WHEN(f.findings.resampling().is_often_infinite),
     {Way::expanded_percentile, "expanded-percentile",
      "many resamples are infinite, and so have a rank but no standard error"}},
    {WHEN(!compares(f) && f.traits.is_correlation() && !f.findings.is_of_sums &&
          (f.findings.is_at_bound || is_flat(f))),
     {Way::fisher_z, "fisher-z",
      "so many resamples agree perfectly in rank that the bootstrap sees too little spread"}},
    {WHEN(is_flat(f) && (!f.findings.is_of_sums || f.design.has_blocks)),
     {Way::expanded_bca, "expanded-bca",
      "so many resamples have no spread that bootstrap-t is unbounded"}},
    {WHEN(is_flat(f) && !f.findings.has_products),
     {Way::beta_weights_t, "beta-weights-t",
      "so many resamples have no spread that bootstrap-t needs weights that are never 0"}},
    {WHEN(is_flat(f)),
     {Way::beta_weights_and_jackknife, "jackknife-t",
      "so many resamples have no spread that bootstrap-t needs weights that are never 0, and the "
      "jackknife to widen it"}},
    {WHEN(f.findings.has_heavy_tail),
     {Way::bootstrap_t_and_subsamples, "studentized-subsample",
      "the tail may be too heavy for a variance, so subsampling widens bootstrap-t"}},
    // Alone, bootstrap-t covers 82% for a correlation of 12 lognormal pairs.
    {WHEN(!compares(f) && f.findings.has_products && !f.traits.is_spread()),
     {Way::bootstrap_t_and_percentile, "studentized-percentile",
      "bootstrap-t allows for skew, and each end is at least as far out as the percentile "
      "interval's"}},
    {WHEN(bootstrap_sides(f) == Sides::symmetric),
     {Way::bootstrap_t, "symmetric-t",
      "bootstrap-t allows for a small sample, and here covers best when symmetric"}},
    {WHEN(best_scale(f) != Traits::Scale::plain),
     {Way::bootstrap_t, "transformed-t",
      "bootstrap-t allows for skew and for a small sample, on the scale that suits the statistic"}},
    {WHEN(true),
     {Way::bootstrap_t, "studentized", "bootstrap-t allows for skew and for a small sample"}},
};

bool is_plain_bootstrap_t(const Facts& f) {
  return is_smooth(f) && first_of(kIntervals, f).recipe == Way::bootstrap_t;
}

// Regressions.

const Rule<RegressionPlan, ModelFacts> kRegressions[] = {
    {WHEN(f.has_classes || f.has_blocks || f.has_strata || f.asks_for_bca || f.is_bayesian),
     {RegressionMethod::pairs, false, ""}},
    {WHEN(f.has_clusters), {RegressionMethod::wild, false, ""}},
    // With hardly a residual left, its resamples fit exactly and give way to Student's t.
    {WHEN(f.observations < f.coefficients + 2), {RegressionMethod::pairs, false, ""}},
    {WHEN(f.observations <= 12),
     {RegressionMethod::residual, false,
      "so few rows cannot show their own variances, so residuals are resampled, which assumes that "
      "they spread alike"}},
    {WHEN(f.observations < 6 * f.coefficients ||
          (f.observations < 20 * f.coefficients && f.is_designed())),
     {RegressionMethod::wild, true,
      "few rows stand behind each coefficient, so the wild bootstrap keeps them all in place"}},
    {WHEN(true), {RegressionMethod::pairs, false, ""}},
};

const Rule<IntervalPlan, CoefficientFacts> kCoefficientIntervals[] = {
    {WHEN(f.is_bayesian), kPosterior},
    {WHEN(f.is_unbounded),
     {Way::student, "t", "so many resamples fit exactly that bootstrap-t is unbounded"}},
    {WHEN(f.is_two_sided),
     {Way::bootstrap_t, "symmetric-t",
      "bootstrap-t allows for unequal variances and a small sample, and covers best when "
      "symmetric"}},
    {WHEN(true),
     {Way::bootstrap_t, "studentized", "bootstrap-t allows for skew and for a small sample"}},
};

#undef WHEN

}  // namespace

TestPlan choose_test(const Facts& facts) {
  TestPlan plan =
      compares(facts) ? first_of(kTestsOfTwoGroups, facts) : first_of(kTestsOfOneSample, facts);
  plan.stat = statistic_for(facts, plan.recipe);
  plan.sides = plan.recipe == By::bootstrap ? bootstrap_sides(facts) : permutation_sides(facts);
  plan.refusal = refusal_of(plan, facts);
  return plan;
}

IntervalPlan choose_interval(const Facts& facts) {
  IntervalPlan plan = first_of(kIntervals, facts);
  const bool is_of_test = plan.recipe == Way::inverted_test || plan.recipe == Way::permutation_t;
  plan.sides = is_of_test ? permutation_sides(facts) : bootstrap_sides(facts);
  if (!facts.design.is_subsampled && !facts.traits.needs_order) plan.scale = best_scale(facts);
  return plan;
}

IntervalPlan choose_interval(const CoefficientFacts& facts) {
  return first_of(kCoefficientIntervals, facts);
}

RegressionPlan choose_regression(const ModelFacts& facts) { return first_of(kRegressions, facts); }

bool is_one_inference(const IntervalPlan& interval, const TestPlan& test) {
  if (test.recipe == By::interval) return true;
  if (test.stat != TestStat::studentized) return false;
  if (test.recipe == By::bootstrap) return interval.recipe == Way::bootstrap_t;
  return interval.recipe == Way::inverted_test || interval.recipe == Way::permutation_t;
}

bool may_be_permuted(Facts facts) {
  if (!compares(facts)) return false;
  facts.wishes.names_interval = true;
  const By test = first_of(kTestsOfTwoGroups, facts).recipe;
  return test == By::permutation ||
         (test == By::two_by_two && facts.design.observations <= kMostCountedRows);
}

}  // namespace restrap
