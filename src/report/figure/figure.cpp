#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/support/text.hpp"
#include "report/figure/panels.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/report.hpp"

namespace restrap {

std::string to_svg(const Record& record) {
  using namespace figure;
  constexpr size_t kMostSeries = 12;
  struct Kind {
    void (*draw)(Drawing&, const Record&, const Series&);
    bool has_series_for_each_name;
  };
  static const std::map<std::string, Kind> kKinds = {
      {"ci", {draw_estimates, true}},          {"test", {draw_estimates, true}},
      {"compare", {draw_comparison, true}},    {"jackknife", {draw_influence, true}},
      {"features", {draw_volcano, false}},     {"cv", {draw_scores, true}},
      {"regress", {draw_coefficients, false}}, {"simulate", {draw_coverage, true}}};
  const auto kind = kKinds.find(record.command);
  if (kind == kKinds.end()) fail("There is no figure for {}.", in_quotes(record.command));

  std::vector<Series> all;
  for (const Result& result : record.results) {
    const auto found = std::ranges::find_if(all, [&](const Series& series) {
      return !kind->second.has_series_for_each_name || series[0]->name == result.name;
    });
    (found == all.end() ? all.emplace_back() : *found).push_back(&result);
  }
  Drawing drawing;
  for (size_t index = 0; index < std::min(all.size(), kMostSeries); ++index) {
    kind->second.draw(drawing, record, all[index]);
  }
  if (all.size() > kMostSeries) {
    drawing.caption(
        fmt::format("These are the first {} of {} statistics.", kMostSeries, all.size()));
  }
  return drawing.svg();
}

}  // namespace restrap
