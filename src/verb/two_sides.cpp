#include "verb/two_sides.hpp"

#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "engine/routes/observed.hpp"
#include "restrap/internal/fail.hpp"
#include "statistic/leaves/ranks.hpp"
#include "verb/input/repeated_units.hpp"
#include "verb/input/row_order.hpp"

namespace restrap {
namespace {

GroupSummary summarise(const Side& side, const Comparison& comparison, size_t group,
                       bool with_points, Progress& progress) {
  const Definition& definition = *side.definition;
  const auto plan = comparison.plan_of_group(definition, group);
  const Sample& sample = comparison.arms[group].sample;
  const double n = sample.design.size();
  GroupSummary summary{side.label, static_cast<uint64_t>(n), observe(*plan, false, progress).value};
  if (!with_points || sample.columns.size() > 1) return summary;
  const Part& part = plan->parts()[0];
  const ObservedOrder data(part.variable(0), part.design());
  const bool is_logged = definition.arguments()[0].takes_logs;
  const Rescaling units =
      definition.core().traits().is_location() ? definition.units() : Rescaling();
  const double shown = std::min(n, 200.0);
  for (double i = 0; i < shown; i += 1) {
    const double value =
        data[std::round(i * (n - 1) / std::max(1.0, shown - 1))] * part.variable(0).sorted().unit;
    summary.points.push_back(is_logged ? std::exp(value) : units(value));
  }
  if (units.scale < 0) std::ranges::reverse(summary.points);
  return summary;
}

// A test of ranks, or of the raw effect, can do without resampling.
void check_sides(const Comparison& comparison, const Result& result,
                 const CompareSettings& settings, const Job& job) {
  const bool only_permutes =
      job.settings.intervals.empty() && settings.test.stat != TestStat::studentized &&
      comparison.grouping != GroupLayout::joint && !job.settings.scheme.blocks &&
      !job.options.subsample && settings.null_is_no_effect;
  if (only_permutes) return;
  try {
    if (comparison.grouping == GroupLayout::paired)
      return check_design(comparison.shared->design, "the set of pairs");
    for (size_t side = 0; side < 2; ++side) {
      check_design(comparison.arms[side].sample.design,
                   "group " + in_quotes(result.groups[side].label));
    }
  } catch (const Error& error) {
    fail("{} For a p-value alone, add ⟦interval=none⟧ ⟦test-stat=raw⟧.", error.text());
  }
}

// A location lies within its group's values, whatever their order.
ValueRange bounds_from_ranges(const Question& question) {
  if (!question.definition.traits().is_location() || question.effect > Effect::ratio) return {};
  std::array<ValueRange, 2> ranges;
  for (size_t group = 0; group < 2; ++group) {
    const auto [lowest, highest] =
        std::ranges::minmax(question.comparison.arms[group].sample.columns[0]);
    ranges[group] = {lowest, highest};
  }
  const ValueRange own =
      combine(question.effect == Effect::ratio ? Op::divide : Op::subtract, ranges[1], ranges[0]);
  const auto [lowest, highest] =
      std::minmax({question.units(own.lowest), question.units(own.highest)});
  return {lowest, highest};
}

// One comparison under one reading of the rows.
struct Compared {
  Compared(const Side& reference, const Side& other, const CompareSettings& settings,
           bool is_reported, Job& job);

  Result result;
  Answer answer;
  Layout rows_of_pattern{{}, Design(0)};
  ValueRange ranges;
};

Compared::Compared(const Side& reference, const Side& other, const CompareSettings& settings,
                   bool is_reported, Job& job)
    : result{.name = reference.definition->name(),
             .formula = reference.definition->formula(),
             .group = other.label,
             .effect = settings.effect_name} {
  Matched matched = match(reference, other, job);
  const bool with_points = is_reported && job.record.results.size() < 100;
  result.groups = {summarise(reference, matched.comparison, 0, with_points, job.progress),
                   summarise(other, matched.comparison, 1, with_points, job.progress)};
  const bool is_paired = matched.comparison.grouping == GroupLayout::paired;
  result.n = result.groups[0].n + (is_paired ? 0 : result.groups[1].n);
  check_sides(matched.comparison, result, settings, job);

  const Question question({*reference.definition, settings.effect, result.groups[0].estimate},
                          std::move(matched.comparison), job.progress);
  result.estimate = question.units(question.estimate);
  if (!std::isfinite(result.estimate)) {
    fail("The {} of {} has no value: it is {} in {} and {} in {}.", settings.effect_name,
         printable(result.formula), result.groups[0].estimate, in_quotes(reference.label),
         result.groups[1].estimate, in_quotes(other.label));
  }
  ListingOf listing = reference.study->clues().listing();
  if (listing && other.study != reference.study) {
    listing = [listing, second = other.study->clues().listing()] {
      return std::max(listing(), second());
    };
  }
  answer =
      analyse({question, job.settings, wishes_of(job.settings), listing,
               job.key_of(other.group.level), job.workers},
              WantedTest{settings.test, settings.null, is_reported}, result, job.record.warnings);
  job.note(answer.notes);
  if (answer.pattern) rows_of_pattern = matched.layout_of_part(answer.pattern.part, *question.plan);
  if (settings.gate.is_set() && answer.uses_blocks && !answer.is_extreme)
    ranges = bounds_from_ranges(question);
}

// Where blocks give no bounds, the groups' whole ranges stand in for them.
ValueRange ends_for_gate(const Compared& compared) {
  const Interval& interval = compared.result.intervals[0];
  return {std::max(interval.low, compared.ranges.lowest),
          std::min(interval.high, compared.ranges.highest)};
}

}  // namespace

Answer compare_sides(const Side& reference, const Side& other, const CompareSettings& settings,
                     bool explains_order, Job& job) {
  Compared compared(reference, other, settings, true, job);
  Result& result = compared.result;
  const Pattern& pattern = compared.answer.pattern;
  std::vector<ValueRange> readings;
  if (settings.gate.is_set()) readings.push_back(ends_for_gate(compared));

  if (pattern && (explains_order || settings.gate.is_set())) {
    const std::array<GroupRows, 2> rows = {{{reference.study->clues(), reference.group.layout},
                                            {other.study->clues(), other.group.layout}}};
    const bool is_one_table = reference.study == other.study;
    const Reading reading =
        is_one_table || pattern.is_series
            ? other_reading(
                  pattern, compared.answer.uses_blocks, rows[0].clues, compared.rows_of_pattern,
                  [&](const OtherColumn& column) { return Nesting(rows, column.name).shared == 0; })
            : Reading{Reading::Kind::blocks};
    // Blocks deal with a memory that fades, and a column with what it explains.
    const bool is_settled =
        reading.column != nullptr || pattern.is_of_sorted_values ||
        (compared.answer.uses_blocks && pattern.dependence == Dependence::fading);
    const bool is_for_gate = settings.gate.is_set() && !is_settled;
    if (is_for_gate) readings.emplace_back();
    const auto reread = [&] {
      Rereading again(reading, job, cost_of_resample(*reference.definition, result.n),
                      !is_for_gate);
      const std::array designs = {again.design(reference.study->table()),
                                  again.design(other.study->table())};
      const Compared second(reference.under(designs[0]), other.under(designs[is_one_table ? 0 : 1]),
                            CompareSettings(again.job().options, again.job().settings), false,
                            again.job());
      if (is_for_gate) readings.back() = ends_for_gate(second);
      return second.result;
    };
    const bool needs_interval = !result.intervals.empty() && (explains_order || is_for_gate);
    const auto interval = needs_interval ? Rereading::interval_of(reread) : std::nullopt;
    if (explains_order) report_order(pattern, reading, result, interval, job);
  }
  result.gate = settings.gate.judge(result.groups[0].estimate, readings);
  job.record.results.push_back(std::move(result));
  return std::move(compared.answer);
}

}  // namespace restrap
