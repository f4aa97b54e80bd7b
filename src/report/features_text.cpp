#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/digits.hpp"
#include "report/sections.hpp"
#include "support/text.hpp"

namespace restrap {

std::string features_text(const Record& record) {
  constexpr size_t kMostShown = 20;
  std::vector<std::pair<const Result*, const Test*>> tested;
  double by_q = 0;
  double by_maxt = 0;
  for (const Result& result : record.results) {
    if (!result.test || std::isnan(result.test->statistic)) continue;
    tested.emplace_back(&result, &*result.test);
    by_q += result.test->q_bh <= 0.05 ? 1 : 0;
    by_maxt += result.test->p_maxt <= 0.05 ? 1 : 0;
  }
  std::string text = fmt::format(
      "Of {}, {} have q at most 0.05 (false discovery rate), and {} have a\nmaxT p at most 0.05 "
      "(any false discovery at all).\n",
      counted(static_cast<double>(record.results.size()), "feature"), with_commas(by_q),
      with_commas(by_maxt));
  if (tested.empty()) return text;
  std::ranges::stable_sort(tested, {}, [](const auto& each) {
    return std::pair(each.second->p_maxt, -std::abs(each.second->statistic));
  });
  tested.resize(std::min(tested.size(), kMostShown));
  TextRows rows = {
      {"feature", tested[0].first->effect, tested[0].second->statistic_name, "p", "maxT p", "q"}};
  for (const auto& [result, test] : tested) {
    const double maxt_error =
        test->exact
            ? 0
            : std::sqrt(test->p_maxt * (1 - test->p_maxt) / static_cast<double>(record.resamples));
    rows.push_back({printable(result->name), significant(result->estimate, 3),
                    significant(test->statistic, 3), p_text(test->p, test->p_error),
                    p_text(test->p_maxt, maxt_error), significant(test->q_bh, 2)});
  }
  text += "\n" + aligned(rows, 2);
  if (tested.size() < record.results.size())
    text += "  These are the strongest; --format csv lists all, in the order of the input.\n";
  return text;
}

}  // namespace restrap
