#include "verb_table.hpp"

#include <array>

#include "restrap/verbs.hpp"

namespace restrap::cli {
namespace {

File input(const Arguments& arguments, size_t index = 0) {
  return {arguments.inputs[index], arguments.sep};
}

constexpr std::array kVerbs = {
    Verb{"ci", "How uncertain is this number? Intervals for any statistic.",
         R"(  restrap ci latency.csv                               the mean of the one numeric column
  restrap ci latency.csv -s median -s 'sd(ms)/mean(ms)'
  restrap ci mice.csv -s 'mean(activity)' --by group   one result for each group
  restrap ci law.csv -s 'cor(lsat, gpa)' --interval bca,percentile --level 0.9
  restrap ci events.csv -s 'sum(clicks)/sum(views)' --cluster user)",
         [](const Arguments& given) { return ci(input(given), given.statistics, given.options); }},
    Verb{"jackknife", "Which rows drive it, and is it biased? Leaves out each row in turn.",
         R"(  restrap jackknife law.csv -s 'cor(lsat, gpa)'
  restrap jackknife mice.csv --by group --format csv   the estimate without every row)",
         [](const Arguments& given) {
           return jackknife(input(given), given.statistics, given.options);
         }},
};

}  // namespace

std::span<const Verb> verb_table() { return kVerbs; }

const char* const kFormulaHelp = R"(A statistic is arithmetic on aggregates of columns:
  count sum mean var sd cv skewness kurtosis geomean min max median iqr mad gini
  p50 p99.9 quantile(x, q) trimmed_mean(x, share) weighted_mean(x, w)
  cov cor spearman kendall slope(y, x) autocor(x, lag)
Inside one, use + - * / ^ log exp sqrt abs, comparisons such as ms > 100 or arm == "b",
and `backticks` around odd column names.)";

}  // namespace restrap::cli
