#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "report/digits.hpp"
#include "report/ranking.hpp"
#include "report/text/sections.hpp"

namespace restrap {

std::string features_text(const Record& record) {
  size_t by_q = 0;
  size_t by_maxt = 0;
  uint64_t maxt_resamples = 0;  // some features may have been given more since, or all there are
  for (const Result& result : record.results) {
    if (!result.test) continue;
    by_q += result.test->q_bh <= 0.05 ? 1 : 0;
    by_maxt += result.test->p_maxt <= 0.05 ? 1 : 0;
    if (result.test->resamples > 0) maxt_resamples = record.resamples;
  }
  const TextRows counts = {{with_commas(static_cast<double>(by_q)), "with q at most 0.05",
                            "expect at most 5% of these to be false"},
                           {with_commas(static_cast<double>(by_maxt)), "with maxT p at most 0.05",
                            "at most a 5% chance that any of these is false"}};
  std::string text =
      counted(static_cast<double>(record.results.size()), "feature") + "\n\n" + aligned(counts, 2);

  const auto shown = strongest_features(record, std::clamp<size_t>(by_q, 10, 20));
  TextRows rows;
  for (const Result* result : shown) {
    if (!result->test || std::isnan(result->test->statistic)) continue;
    const Test& test = *result->test;
    if (rows.empty()) rows = {{"feature", result->effect, test.statistic_name, "p", "q", "maxT p"}};
    rows.push_back({printable(result->name), significant(result->estimate, 3),
                    significant(test.statistic, 3), p_text(test.p, test.p_error),
                    significant(test.q_bh, 2), sampled_p_text(test.p_maxt, maxt_resamples)});
  }
  if (rows.empty()) return text;
  text += "\n" + aligned(rows, 2);
  if (rows.size() - 1 < record.results.size())
    text += "  These are the strongest; --format csv lists all, in the order of the input.\n";
  return text;
}

}  // namespace restrap
