#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/digits.hpp"
#include "report/sections.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

constexpr size_t kMostInDetail = 6;

std::string heading(const Result& result) {
  return fmt::format("{}{} = {}   ({})\n", result.group ? printable(*result.group) + ": " : "",
                     printable(result.formula), estimate_text(result, result.estimate),
                     result.design);
}

std::string influence_text(const Result& result) {
  constexpr size_t kMostListed = 20;
  std::vector<const Influence*> shown;
  for (const Influence& each : result.influence) shown.push_back(&each);
  const auto size = [&](const Influence* each) {
    const double change = std::abs(each->estimate_without - result.estimate);
    return std::isnan(change) ? -HUGE_VAL : -change;
  };
  const bool is_cut = shown.size() > kMostListed;
  if (is_cut) {
    std::ranges::stable_sort(shown, {}, size);
    shown.resize(kMostListed / 2);
  }
  const double resolution =
      result.se / std::sqrt(static_cast<double>(result.influence.size())) / 30;
  TextRows rows = {{"without", "estimate", "change", ""}};
  for (const Influence* each : shown) {
    const double change = each->estimate_without - result.estimate;
    rows.push_back({printable(each->unit), rounded(each->estimate_without, resolution),
                    (change > 0 ? "+" : "") + rounded(change, resolution),
                    each->unit == result.most_influential ? "most influential" : ""});
  }
  return "\n" + aligned(rows, 2) +
         (is_cut
              ? fmt::format("  These are the {} most influential of {}; --format csv lists all.\n",
                            shown.size(), with_commas(static_cast<double>(result.influence.size())))
              : "");
}

std::string in_detail(const Result& result, const Record& record) {
  std::string text = heading(result);
  if (std::isnan(result.se) && result.influence.empty() && result.intervals.empty()) return text;
  TextRows rows = interval_rows(result);
  for (auto& row : spread_rows(result, record.resamples)) rows.push_back(std::move(row));
  text += "\n" + aligned(rows, 2);
  if (!result.histogram.counts.empty()) {
    const Interval marked = result.intervals.empty() ? Interval() : result.intervals[0];
    text += "\n" + histogram_text(result.histogram, result.estimate, marked.low, marked.high);
  }
  if (!result.influence.empty()) text += influence_text(result);
  return text;
}

std::string as_table(const Record& record) {
  const bool grouped = record.results[0].group.has_value();
  const bool is_jackknife = record.resamples == 0;
  const auto with_interval = std::ranges::find_if(
      record.results, [](const Result& result) { return !result.intervals.empty(); });
  const std::string last =
      is_jackknife ? "bias"
                   : (with_interval == record.results.end()
                          ? ""
                          : level_text(with_interval->intervals[0].level) + " interval");
  TextRows rows = {{"statistic", grouped ? "group" : "", "n", "estimate", "se", last,
                    is_jackknife ? "most influential" : (last.empty() ? "" : "method")}};
  for (const Result& result : record.results) {
    const TextRows spread = spread_rows(result, record.resamples);
    rows.push_back({printable(result.formula), printable(result.group.value_or("")),
                    with_commas(static_cast<double>(result.n)),
                    estimate_text(result, result.estimate), spread[0][1]});
    if (is_jackknife) {
      rows.back().insert(rows.back().end(),
                         {spread[1][1], printable(result.most_influential.value_or(""))});
    }
    for (const Interval& interval : result.intervals) {
      if (&interval != result.intervals.data()) rows.emplace_back(5);
      rows.back().insert(rows.back().end(),
                         {interval_text(interval, result), method_text(interval)});
    }
    rows.back().resize(7);
  }
  return aligned(rows, 0);
}

}  // namespace

std::string method_text(const Interval& interval) {
  return interval.name == interval.method ? interval.name
                                          : fmt::format("{} ({})", interval.method, interval.name);
}

// The standard error is good to about 1/sqrt(2B) of itself, and the bias to 1/sqrt(B) of that.
TextRows spread_rows(const Result& result, uint64_t resamples) {
  if (resamples == 0) {
    return {{"standard error", significant(result.se, 3)},
            {"bias", estimate_text(result, result.bias)}};
  }
  const double error = result.se / std::sqrt(static_cast<double>(resamples));
  const bool is_noise = std::abs(result.bias) <= 3 * error;
  return {{"standard error", rounded(result.se, std::max(result.se / 100, 2 * error))},
          {"bias",
           is_noise ? "none seen" : rounded(result.bias, std::max(result.se / 100, 2 * error))}};
}

TextRows interval_rows(const Result& result) {
  TextRows rows;
  for (const Interval& interval : result.intervals) {
    rows.push_back({level_text(interval.level) + " interval", interval_text(interval, result),
                    method_text(interval)});
  }
  return rows;
}

std::string estimates_text(const Record& record) {
  if (record.results.size() > kMostInDetail) return as_table(record);
  std::string text;
  for (const Result& result : record.results)
    text += (text.empty() ? "" : "\n") + in_detail(result, record);
  return text;
}

}  // namespace restrap
