#include "verb_table.hpp"

#include <array>

#include "restrap/bindings.hpp"
#include "restrap/verbs.hpp"

namespace restrap::cli {
namespace {

constexpr std::array kVerbs = {
    Verb{"ci", "How uncertain is this number? Intervals for any statistic.",
         R"(  restrap ci latency.csv                      # the mean of the one numeric column
  restrap ci latency.csv -s median -s 'sd(ms) / mean(ms)'
  restrap ci mice.csv -s median --by group    # a result for each group
  restrap ci drug.csv -s 'cor(expression, response)' --interval bca,percentile --level 0.9
  restrap ci visits.csv -s 'sum(clicks) / sum(views)' --cluster user)",
         [](const Arguments& given) { return ci(given.input(), given.statistics, given.options); }},
    Verb{"compare", "Do these groups differ, and by how much? An effect, its interval and p.",
         R"(  restrap compare mice.csv --by group --ref control
  restrap compare visits.csv -s 'mean(clicks)' --by arm --cluster user --effect ratio
  restrap compare old.csv new.csv -s p99 --fail-above 5%    # a gate for benchmarks
  restrap compare sleep.csv -s 'mean(extra)' --by drug --paired patient
  restrap compare wide.csv --columns control,treated        # a group in each column)",
         [](const Arguments& given) {
           if (given.inputs.size() == 1)
             return compare(given.input(), given.statistics, given.options);
           return compare_tables(given.input(0), given.input(1), given.statistics, given.options);
         },
         Verb::Takes::statistics, 1, 2},
    Verb{"test", "Is it different from this value? Are these columns related?",
         R"(  restrap test latency.csv -s median --null 20 --alternative less
  restrap test drug.csv -s 'cor(expression, response)'
  restrap test pairs.csv -s 'mean(after - before)' --method signs)",
         [](const Arguments& given) {
           return test(given.input(), given.statistics, given.options);
         }},
    Verb{"features", "Which of 20,000 genes differ? Permutation tests, adjusted for their number.",
         R"(  restrap features genes.csv --samples samples.csv --by tissue -o results.csv
  restrap features matrix.csv --samples sheet.csv --by day --paired patient --test-stat rank)",
         [](const Arguments& given) { return features(given.input(), given.options); },
         Verb::Takes::nothing},
    Verb{"jackknife", "Which rows drive it, and is it biased? Leaves out each row in turn.",
         R"(  restrap jackknife drug.csv -s 'cor(expression, response)'
  restrap jackknife mice.csv --by group --cluster mouse    # units go by their labels)",
         [](const Arguments& given) {
           return jackknife(given.input(), given.statistics, given.options);
         }},
    Verb{"regress", "How uncertain are the coefficients? Least squares and logistic regression.",
         R"(  restrap regress drug.csv -f 'response ~ expression'
  restrap regress visits.csv -f 'clicks ~ views + arm' --cluster user)",
         [](const Arguments& given) {
           if (given.statistics.size() != 1) fail("regress takes one model, as in -f 'y ~ a + b'.");
           return regress(given.input(), given.statistics[0], given.options);
         },
         Verb::Takes::models},
    Verb{"cv", "How well does this model predict? Cross-validation that cannot leak.",
         R"(  restrap cv drug.csv -f 'response ~ expression' --folds 5,10,loo
  restrap cv visits.csv -f 'clicks ~ views' --model linear,knn:5 --repeats 10 --cluster user
  restrap cv genes.csv --samples samples.csv -f 'tissue ~ .' --model centroid --select 10)",
         [](const Arguments& given) { return cv(given.input(), given.statistics, given.options); },
         Verb::Takes::models},
    Verb{"simulate", "Does the method work at my sample size? Coverage, size and power.",
         R"(  restrap simulate --dist exponential -n 6 -s mean --interval t,percentile,auto
  restrap simulate --dist normal -n 6 --shift 1.5    # the power of compare
  restrap simulate old.csv -s 'p90(ms)' -n 50        # your file as the population)",
         [](const Arguments& given) {
           if (given.inputs.empty()) return simulate(given.statistics, given.options);
           return simulate(given.input(), given.statistics, given.options);
         },
         Verb::Takes::statistics, 0, 1},
};

}  // namespace

std::span<const Verb> verb_table() { return kVerbs; }

}  // namespace restrap::cli
