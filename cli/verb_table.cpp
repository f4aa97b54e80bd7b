#include "verb_table.hpp"

#include <array>

#include "restrap/verbs.hpp"
#include "support/fail.hpp"

namespace restrap::cli {
namespace {

constexpr std::array kVerbs = {
    Verb{
        "ci", "How uncertain is this number? Intervals for any statistic.",
        R"(  restrap ci latency.csv                               the mean of the one numeric column
  restrap ci latency.csv -s median -s 'sd(ms)/mean(ms)'
  restrap ci mice.csv -s 'mean(activity)' --by group   one result for each group
  restrap ci law.csv -s 'cor(lsat, gpa)' --interval bca,percentile --level 0.9
  restrap ci events.csv -s 'sum(clicks)/sum(views)' --cluster user)",
        [](const Arguments& given) { return ci(given.input(), given.statistics, given.options); }},
    Verb{"compare",
         "Do these groups differ, and by how much? The effect, its interval and a p-value.",
         R"(  restrap compare enzyme.csv --by group --ref control
  restrap compare sleep.csv -s 'mean(extra)' --by drug --paired patient
  restrap compare wide.csv --columns control,treated --effect ratio
  restrap compare old.csv new.csv -s p99 --fail-above 2%      a gate for benchmarks)",
         [](const Arguments& given) {
           if (given.inputs.size() == 1)
             return compare(given.input(), given.statistics, given.options);
           return compare_tables(given.input(0), given.input(1), given.statistics, given.options);
         },
         Verb::Takes::statistics, 1, 2},
    Verb{"test", "Is it different from this value? Are these columns related?",
         R"(  restrap test mice.csv -s 'mean(activity)' --null 4 --alternative greater
  restrap test pairs.csv -s 'mean(after - before)' --method signs
  restrap test law.csv -s 'cor(lsat, gpa)')",
         [](const Arguments& given) {
           return test(given.input(), given.statistics, given.options);
         }},
    Verb{"features", "Which of 20,000 genes differ? Permutation tests, adjusted for their number.",
         R"(  restrap features genes.csv --samples sheet.csv --by class --format csv -o results.csv
  restrap features genes.csv --samples sheet.csv --by time --paired patient --test-stat rank)",
         [](const Arguments& given) { return features(given.input(), given.options); },
         Verb::Takes::nothing},
    Verb{"simulate", "Does the method work at my sample size? Coverage, size and power.",
         R"(  restrap simulate --dist exponential -n 6 -s mean --interval t,percentile,auto
  restrap simulate --dist normal -n 6 --shift 1.5                 the power of compare
  restrap simulate pilot.csv -s 'p90(ms)' -n 50                   your file as the population)",
         [](const Arguments& given) {
           if (given.inputs.empty()) return simulate(given.statistics, given.options);
           return simulate(given.input(), given.statistics, given.options);
         },
         Verb::Takes::statistics, 0, 1},
    Verb{"jackknife", "Which rows drive it, and is it biased? Leaves out each row in turn.",
         R"(  restrap jackknife law.csv -s 'cor(lsat, gpa)'
  restrap jackknife mice.csv --by group --format csv   the estimate without every row)",
         [](const Arguments& given) {
           return jackknife(given.input(), given.statistics, given.options);
         }},
    Verb{"regress", "How uncertain are the coefficients? Least squares and logistic regression.",
         R"(  restrap regress cars.csv -f 'mpg ~ weight + power'
  restrap regress firms.csv -f 'invest ~ value + capital' --cluster firm)",
         [](const Arguments& given) {
           if (given.statistics.size() != 1) fail("regress takes one model, as in -f 'y ~ a + b'.");
           return regress(given.input(), given.statistics[0], given.options);
         },
         Verb::Takes::models},
    Verb{"cv", "How well does this model predict? Cross-validation that cannot leak.",
         R"(  restrap cv drug.csv -f 'response ~ expr' --folds 5,10,loo
  restrap cv patients.csv -f 'ill ~ .' --model logistic,knn:5 --repeats 10 --cluster patient
  restrap cv genes.csv --samples sheet.csv -f 'class ~ .' --model centroid --select 50)",
         [](const Arguments& given) { return cv(given.input(), given.statistics, given.options); },
         Verb::Takes::models},
};

}  // namespace

std::span<const Verb> verb_table() { return kVerbs; }

const char* const kFormulaHelp = R"(A statistic is arithmetic on aggregates of columns:
  count sum mean var sd cv skewness kurtosis geomean min max median iqr mad gini
  p50 p99.9 quantile(x, q) trimmed_mean(x, share) weighted_mean(x, w)
  cov cor spearman kendall slope(y, x) autocor(x, lag)
  auc(truth, score) average_precision accuracy precision recall f1 mcc brier log_loss mse rmse mae r2
Inside one, use + - * / ^ log exp sqrt abs, comparisons such as ms > 100 or arm == "b",
and `backticks` around odd column names.)";

}  // namespace restrap::cli
