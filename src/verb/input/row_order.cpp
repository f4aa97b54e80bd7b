#include "verb/input/row_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "restrap/error.hpp"

namespace restrap {
namespace {

using enum Reading::Kind;

// How much of the likeness of neighbours is left once each level's mean is taken off: none if what
// is left could be chance. Levels of a row or two would explain anything.
double share_left(const Labels& labels, const Layout& rows, std::span<const double> influence) {
  std::vector<std::array<double, 2>> levels(labels.levels.size() + 1);
  const auto level = [&](size_t row) -> auto& {
    return levels[std::min<size_t>(labels.codes[rows.table_row(row)], labels.levels.size())];
  };
  size_t seen = 0;
  for (size_t row = 0; row < influence.size(); ++row) {
    seen += level(row)[0]++ == 0 ? 1 : 0;
    level(row)[1] += influence[row];
  }
  if (seen < 2 || 3 * seen > influence.size()) return 1;
  std::vector<double> rest(influence.size());
  double before = 0;
  double after = 0;
  for (size_t row = 0; row < rest.size(); ++row) {
    rest[row] = influence[row] - level(row)[1] / level(row)[0];
    before += row > 0 ? influence[row] * influence[row - 1] : 0;
    after += row > 0 ? rest[row] * rest[row - 1] : 0;
  }
  if (after > 0.9 * before) return 1;
  return find_dependence(rest) == Dependence::none ? 0 : after / before;
}

// A row's number, or its id, rises too, but is no reason for its place.
bool is_sorted_by(const OtherColumn& column, const Layout& rows) {
  const TableColumn& head = column.head();
  if (head.first_text || names_unit(column.name)) return false;
  std::vector<double> values;
  for (size_t row = 0; row < rows.design.rows && rows.table_row(row) < head.numbers.size(); ++row) {
    if (!std::isnan(head.numbers[rows.table_row(row)]))
      values.push_back(head.numbers[rows.table_row(row)]);
  }
  const auto is_repeated_or_fractional = [](double a, double b) {
    return a == b || a != std::floor(a);
  };
  return values.size() >= 20 && values.front() != values.back() &&
         std::ranges::adjacent_find(values, is_repeated_or_fractional) != values.end() &&
         (std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater()));
}

Options options_for(const Reading& reading, Job& original, double cost, bool is_for_note) {
  constexpr double kUnnoticed = 2e7;
  const Options& given = original.options;
  const auto all = static_cast<double>(original.settings.resamples);
  Options options = given;
  options.independent = reading.kind != blocks;
  options.block = reading.kind == blocks ? "circular" : "";
  options.bayesian = given.bayesian && reading.kind != blocks;
  options.interval = {};
  options.two_sided = same_ignoring_case(given.two_sided, "doubled") ? given.two_sided : "";
  options.exact = options.no_exact = options.keep_replicates = false;
  options.test_stat = options.method = options.wild = options.device = "";
  options.resamples =
      is_for_note ? std::min(all, std::max({all / 10, 64.0, kUnnoticed / cost})) : all;
  options.seed = original.settings.seed;
  options.threads = original.workers.threads();
  options.progress = [&progress = original.progress](double) { progress.poll(); };
  return options;
}

std::string ends_of(const Interval& interval) {
  const double size = std::max(std::abs(interval.low), std::abs(interval.high));
  const double closeness = std::log10(size / (interval.high - interval.low));
  const int digits =
      3 + (std::isfinite(closeness) ? std::clamp(static_cast<int>(closeness), 0, 14) : 0);
  const int whole = size >= 1 && size < 1e9 ? static_cast<int>(std::log10(size)) + 1 : 0;
  return fmt::format("{0:.{2}g} to {1:.{2}g}", interval.low, interval.high,
                     std::max(digits, whole));
}

std::string option_of(const Reading& reading) {
  if (reading.column == nullptr)
    return reading.kind == blocks ? "⟦block=circular⟧" : "⟦independent⟧";
  const char* option =
      reading.kind == blocks ? "time" : (reading.kind == strata ? "strata" : "cluster");
  return fmt::format("⟦{}={}⟧", option, printable(reading.column->name));
}

}  // namespace

Reading other_reading(const Pattern& pattern, bool used_blocks, const TableClues& clues,
                      const Layout& rows,
                      const std::function<bool(const OtherColumn&)>& is_sampled) {
  if (pattern.is_series) return {used_blocks ? independent : blocks};
  if (pattern.influence.size() != rows.design.rows) return {blocks};
  // The best explanation leaves least, and has the fewest levels of those that leave nothing.
  constexpr size_t kMostLoaded = 8;
  const OtherColumn* best = nullptr;
  std::pair<double, size_t> least = {0.5, 0};
  size_t loaded = 0;
  for (const OtherColumn* column : clues.unused()) {
    const bool is_long = clues.table().rows() > OtherColumn::kHeadRows;
    const Labels* labels = loaded < kMostLoaded ? clues.labels_at_hand(*column) : nullptr;
    if (labels == nullptr) continue;
    loaded += is_long ? 1 : 0;
    const std::pair own(share_left(*labels, rows, pattern.influence), labels->levels.size());
    if (own < least) std::tie(best, least) = std::pair(column, own);
  }
  if (best != nullptr && !pattern.is_of_sorted_values)
    return {is_sampled(*best) ? clusters : strata, best};
  for (const OtherColumn* column : clues.unused()) {
    if (!pattern.is_of_sorted_values && is_sorted_by(*column, rows)) return {blocks, column};
  }
  return {blocks};
}

Rereading::Rereading(const Reading& reading, Job& original, double cost_of_resample,
                     bool is_for_note)
    : reading_(reading),
      options_(options_for(reading, original, cost_of_resample, is_for_note)),
      job_(original.record.command, options_) {}

DesignColumns Rereading::design(const Table& table) const {
  DesignColumns columns(table, options_, job_.settings);
  if (reading_.kind == strata) columns.add_strata(*reading_.column->whole());
  if (reading_.kind == clusters) columns.set_clusters(*reading_.column->whole());
  return columns;
}

std::optional<Interval> Rereading::interval_of(const std::function<Result()>& analyse) {
  try {
    const Result result = analyse();
    if (!result.intervals.empty()) return result.intervals[0];
  } catch (const Error&) {  // such as strata of one row each, of which the user need not hear
  }
  return std::nullopt;
}

void report_order(const Pattern& pattern, const Reading& reading, const Result& result,
                  const std::optional<Interval>& other, Job& job) {
  const std::string advice =
      option_of(reading) +
      (other ? fmt::format(" would give about {}", ends_of(*other)) : " says so");
  const std::string subject = subject_of(result);
  if (pattern.is_series) {
    job.note({reading.kind == blocks
                  ? fmt::format("For {}, {}.", subject, advice)
                  : fmt::format("For {}, if the order means nothing, {}.", subject, advice)});
  } else if (pattern.is_of_sorted_values) {
    job.note(
        {fmt::format("The values of {} are nearly sorted, or listed in runs, so their order was "
                     "ignored. If they are a series, {}.",
                     subject, advice)});
  } else if (reading.column != nullptr) {
    const char* condition = reading.kind == blocks   ? "it is a time"
                            : reading.kind == strata ? "the study fixed its levels"
                                                     : "its levels are a sample of many";
    job.note({fmt::format("The order of the rows follows {}, and was ignored. For {}, if {}, {}.",
                          in_quotes(reading.column->name), subject, condition, advice)});
  } else {
    job.record.warnings.push_back(
        {"dependence",
         fmt::format("{}: neighbouring rows are alike (a correlation of {:.2f}), and no column "
                     "says why. They were taken to be independent. If they are a series, that is "
                     "too confident, and {}; if the order means nothing, add ⟦independent⟧.",
                     subject, pattern.neighbour_correlation, advice)});
  }
}

}  // namespace restrap
