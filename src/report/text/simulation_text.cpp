#include <fmt/format.h>

#include "base/support/text.hpp"
#include "report/digits.hpp"
#include "report/phrases.hpp"
#include "report/text/sections.hpp"

namespace restrap {
namespace {

std::string coverage_text(const Result& result) {
  if (result.coverage.empty()) return "";
  TextRows rows = {{"interval", "covers", "truth below", "truth above", "median width", ""}};
  for (const Coverage& each : result.coverage) {
    rows.push_back({each.method, share_text(each.coverage, each.coverage_error),
                    share_text(each.miss_low, each.miss_low_error),
                    share_text(each.miss_high, each.miss_high_error), width_text(each),
                    each.open > 0 ? fmt::format("{:.1f}% have an open end", 100 * each.open) : ""});
  }
  return "\n" + aligned(rows, 2);
}

std::string simulation_in_detail(const Result& result, const Record& /*record*/) {
  const std::string heading = fmt::format("{}{}: the true value is {}", printable(result.formula),
                                          result.effect.empty() ? "" : ", " + result.effect,
                                          significant(result.estimate, 5));
  TextRows rows;
  for (const Rate& each : events_of(result))
    rows.push_back({each.name, share_text(each.rate, each.error)});
  return with_design(heading, result) + coverage_text(result) + (rows.empty() ? "" : "\n") +
         aligned(rows, 2);
}

}  // namespace

std::string simulation_text(const Record& record) {
  return each_in_detail(record, simulation_in_detail);
}

}  // namespace restrap
