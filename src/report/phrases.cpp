#include "report/phrases.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/digits.hpp"

namespace restrap {

std::string title_of(const Result& result) {
  return result.group ? *result.group + ": " + result.formula : result.formula;
}

std::string effect_name(const Result& result, std::string_view minus) {
  const std::string& reference = result.groups[0].label;
  const std::string& other = result.groups[1].label;
  if (result.effect == "difference") return fmt::format("{} {} {}", other, minus, reference);
  if (result.effect == "ratio") return fmt::format("{} / {}", other, reference);
  return fmt::format("{} of {} against {}", result.effect == "percent" ? "change" : result.effect,
                     other, reference);
}

double no_effect(const Result& result) { return result.effect == "ratio" ? 1 : 0; }

std::string gate_text(const Result& result, const Gate& gate) {
  std::string limits;
  for (const double limit : {gate.below, gate.above}) {
    if (std::isnan(limit)) continue;
    limits += (limits.empty() ? "" : " or ") + significant(limit, 4) + unit_of(result);
  }
  if (gate.outcome == Gate::Outcome::undecided)
    return "the data cannot say which side of " + limits + " it is on";
  return fmt::format("the whole interval is {} the limit of {}",
                     gate.outcome == Gate::Outcome::tripped ? "beyond" : "within", limits);
}

std::vector<Rate> events_of(const Result& result) {
  std::vector<Rate> events;
  for (const Rate& each : result.rejections)
    events.push_back({each.name + " rejects", each.rate, each.error});
  for (const Rate& each : result.warned)
    events.push_back({"warned of " + each.name, each.rate, each.error});
  return events;
}

std::string method_text(const Interval& interval) {
  return interval.name == interval.method ? interval.name
                                          : fmt::format("{} ({})", interval.method, interval.name);
}

std::string interval_heading(const Interval& interval) {
  return level_text(interval.level) + " interval";
}

std::string interval_heading(std::span<const Result> results) {
  for (const Result& result : results) {
    if (!result.intervals.empty()) return interval_heading(result.intervals[0]);
  }
  return "";
}

}  // namespace restrap
