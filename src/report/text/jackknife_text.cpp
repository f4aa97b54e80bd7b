#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "report/digits.hpp"
#include "report/ranking.hpp"
#include "report/text/sections.hpp"

namespace restrap {
namespace {

// The record names one unit even when others pull as hard, as they all may on a median.
std::string verdict(const Result& result) {
  const auto top = most_influential_units(result, 2);
  const bool is_tied =
      top.size() == 2 && pull_of(*top[1], result) >= (1 - 1e-9) * pull_of(*top[0], result);
  return is_tied ? "most influential (tied)" : "most influential";
}

std::string influence_text(const Result& result) {
  constexpr size_t kMostListed = 20;
  const size_t units = result.influence.size();
  const bool is_cut = units > kMostListed;
  auto shown = most_influential_units(result, is_cut ? kMostListed / 2 : units);
  if (!is_cut) std::ranges::sort(shown);  // back in the order of the input
  const double resolution = result.se / std::sqrt(static_cast<double>(units)) / 30;
  TextRows rows = {{"without", "estimate", "change", ""}};
  for (const Influence* each : shown) {
    const double change = each->estimate_without - result.estimate;
    rows.push_back({printable(each->unit), rounded(each->estimate_without, resolution),
                    (change > 0 ? "+" : "") + rounded(change, resolution),
                    each->unit == result.most_influential ? verdict(result) : ""});
  }
  if (!is_cut) return aligned(rows, 2);
  return aligned(rows, 2) +
         fmt::format("  These are the {} most influential of {}; --format csv lists all.\n",
                     shown.size(), with_commas(static_cast<double>(units)));
}

std::string influence_in_detail(const Result& result, const Record& record) {
  if (result.influence.empty()) return estimate_line(result);
  const TextRows rows = {{"standard error", se_text(result, record.resamples)},
                         {"bias", bias_text(result, record.resamples)}};
  return estimate_line(result) + "\n" + aligned(rows, 2) + "\n" + influence_text(result);
}

std::string influence_table(const Record& record) {
  TextRows rows = {leading_headings(record, "estimate")};
  append(rows, {"se", "bias", "most influential"});
  for (const Result& result : record.results) {
    rows.push_back(leading_cells(result));
    append(rows, {se_text(result, record.resamples), bias_text(result, record.resamples),
                  printable(result.most_influential.value_or(""))});
  }
  return aligned(rows, 0);
}

}  // namespace

std::string jackknife_text(const Record& record) {
  return record.results.size() > kMostInDetail ? influence_table(record)
                                               : each_in_detail(record, influence_in_detail);
}

}  // namespace restrap
