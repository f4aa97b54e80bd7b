#include <algorithm>
#include <deque>

#include "base/support/text.hpp"
#include "method/test_record.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/verbs.hpp"
#include "verb/input/long_form.hpp"
#include "verb/input/repeated_units.hpp"
#include "verb/two_sides.hpp"

namespace restrap {
namespace {

constexpr size_t kMostGroups = 100;

// Two files, or several columns, are in the user's own order.
void put_reference_first(std::vector<Side>& sides, const CompareSettings& settings,
                         const Options& options) {
  std::vector<std::string> labels;
  for (const Side& side : sides) labels.push_back(side.label);
  const bool is_in_order = options.by.empty() || !options.columns.empty();
  const size_t reference = settings.reference_among(
      labels, options.ref,
      is_in_order ? labels[0] : sides[0].study->table().column(options.by).first_level);
  const auto found = sides.begin() + static_cast<ptrdiff_t>(reference);
  std::rotate(sides.begin(), found, found + 1);
}

// Puts the sides under designs with clusters, if a column that no option names has their units.
void heed_repeated_units(std::vector<Side>& sides, std::deque<DesignColumns>& designs, Job& job) {
  std::vector<GroupRows> rows;
  std::vector<Values> values;
  for (const Side& side : sides) {
    rows.push_back({side.study->clues(), side.group.layout});
    values.push_back(side.group.columns[0]);
  }
  const auto column = settle_repeated_units(rows, kUnitsOfGroups, job);
  if (!column) return warn_of_nested_column(rows, values, job);
  for (Side& side : sides) {
    if (designs.empty() || &designs.back().table() != &side.study->table())
      designs.emplace_back(*side.design).set_clusters(*labels_of(side.study->clues(), *column));
    side = side.under(designs.back());
  }
}

// Permutes all the groups together where each pair could be; otherwise Holm's rule has to do.
void adjust_together(std::span<const Side> sides, std::span<Result> results, bool may_permute,
                     const CompareSettings& settings, Job& job) {
  std::vector<Arm> arms;
  if (may_permute) {
    StratumNumbers numbers;
    for (size_t i = 0; i < sides.size() && job.options.paired.empty(); ++i)
      arms.push_back(numbers.arm_of(sides[i]));
    if (!job.options.paired.empty() && job.options.cluster.empty())
      arms = complete_blocks(sides, job.options.paired);
  }

  Test omnibus = adjust_by_holm(results);
  if (!arms.empty()) {
    const Reduction reduced(*sides[0].definition, settings.effect, results[0].groups[0].estimate);
    const bool stays_raw = reduced.definition.is_function() && job.options.test_stat.empty();
    const Hypothesis hypothesis{reduced.definition, reduced.effect,
                                stays_raw ? TestStat::raw : settings.test.stat};
    TestRun run{job.key_of(sides.size()).child(Branch::refinement), job.settings.resamples,
                settings.test.wishes.exactness, job.workers};
    TestSettings upper_tail = settings.test;
    upper_tail.alternative = Alternative::greater;
    const TestOutcome outcome =
        run_permutation(omnibus_permutation(hypothesis, Pool(arms), job.progress), run);
    omnibus = test_record(outcome, upper_tail, kNaN);
    warn_of_test(outcome, omnibus, "The test of all groups", job.settings.confidence.level,
                 job.record.warnings);
    run.kept = 0;
    std::vector<double> p;
    for (const Result& result : results) p.push_back(result.test->p);
    Alternative side = settings.test.alternative;
    if (side != Alternative::two_sided && reduced.falls_with_difference())
      side = side == Alternative::less ? Alternative::greater : Alternative::less;
    p = step_down(hypothesis, std::move(arms), p, side, run);
    for (size_t i = 0; i < results.size(); ++i) results[i].test->p_maxt = p[i];
  }
  if (!job.record.omnibus) {
    job.record.omnibus = std::move(omnibus);
  } else {
    job.note({fmt::format(
        "The test of all groups is for the first statistic. For {} it gives p = {:.2g}.",
        printable(results[0].formula), omnibus.p)});
  }
}

// One slip in a label makes a group of its own, which would otherwise be blamed for its size.
void check_lone_rows(std::span<const Side> sides) {
  std::vector<std::string> usual;
  for (const Side& side : sides) {
    if (side.group.layout.design.size() > 1) usual.push_back(side.label);
  }
  for (const Side& side : sides) {
    if (usual.size() < 2 || side.group.layout.design.size() > 1) continue;
    if (const std::string hint = did_you_mean(usual, side.label); !hint.empty())
      fail("Group {} has only 1 row. Is its label mistyped?{}", in_quotes(side.label), hint);
  }
}

// `has_explained` says whether an earlier result has had the order of its rows explained.
void add_comparisons(std::vector<Side> sides, const CompareSettings& settings, bool& has_explained,
                     Job& job) {
  settings.check(*sides[0].definition);
  put_reference_first(sides, settings, job.options);
  if (!job.settings.intervals.empty()) check_lone_rows(sides);
  std::deque<DesignColumns> designs;
  heed_repeated_units(sides, designs, job);
  for (const Side& other : std::span(sides).subspan(1)) {
    job.progress.expect(estimation_work(
        sides[0].group.layout.design.rows + other.group.layout.design.rows, job.settings));
  }
  bool may_permute = true;
  for (const Side& other : std::span(sides).subspan(1)) {
    const Answer answer = compare_sides(sides[0], other, settings, !has_explained, job);
    has_explained = has_explained || answer.pattern;
    may_permute = may_permute && answer.may_permute_together;
  }
  if (sides.size() > 2) {
    adjust_together(sides, std::span(job.record.results).last(sides.size() - 1), may_permute,
                    settings, job);
  }
}

Record finish(Job& job) {
  Record& record = job.record;
  const Result& first = record.results[0];
  const std::string others = record.omnibus ? "each group" : printable(first.groups[1].label);
  const char* adjusted = !record.omnibus ? ""
                                         : (record.omnibus->method == "holm"
                                                ? ", adjusted by Holm's method"
                                                : ", adjusted by Westfall-Young step-down maxT");
  const std::string effect =
      first.effect == "ratio"
          ? fmt::format("ratio of {} in {} to that in", printable(first.formula), others)
          : fmt::format("{} in {} between {} and",
                        first.effect == "percent" ? "percentage change" : first.effect,
                        printable(first.formula), others);
  record.methods =
      fmt::format("The {} {}{} was tested by {}{}{}", effect, printable(first.groups[0].label),
                  record.omnibus ? "" : " (" + first.design + ")", test_phrase(*first.test),
                  adjusted, methods_ending(record));
  return job.finish();
}

Record compare_by(const Data& data, const Statistics& statistics, const Options& options,
                  const std::vector<std::string>& notes) {
  Job job("compare", options, statistics);
  const CompareSettings settings(options, job.settings);
  if (options.by.empty())
    fail("compare needs groups: give ⟦by=COLUMN⟧, ⟦columns=A,B⟧ or two files.");
  job.note(notes);
  const Study study(data, statistics, job);
  bool has_explained = false;
  for (const Definition& definition : study.definitions()) {
    std::vector<Side> sides;
    for (Group& group : study.groups(definition))
      sides.push_back({*group.label, &study, &definition, std::move(group)});
    if (sides.size() == 1) {
      fail("Column {} has only one group with data, {}, so there is nothing to compare.",
           in_quotes(options.by), in_quotes(sides[0].label));
    }
    if (sides.size() > kMostGroups) {
      fail("Column {} has {} groups; the limit is {}. Is it the right column?",
           in_quotes(options.by), sides.size(), kMostGroups);
    }
    add_comparisons(std::move(sides), settings, has_explained, job);
  }
  return finish(job);
}

}  // namespace

Record compare(const Data& data, const Statistics& statistics, const Options& options) {
  if (options.columns.empty()) return compare_by(data, statistics, options, {});
  const LongForm stacked(data, options);
  Options by_column = options;
  by_column.by = LongForm::kGroupColumn;
  return compare_by(stacked.data(), statistics, by_column, stacked.notes());
}

Record compare_tables(const Data& reference, const Data& other, const Statistics& statistics,
                      const Options& options) {
  Job job("compare", options, statistics);
  const CompareSettings settings(options, job.settings);
  if (!options.by.empty() || !options.columns.empty()) {
    fail(
        "Two files are the two groups, so ⟦by⟧ and ⟦columns⟧ do not apply. To compare within "
        "levels of a column, use ⟦strata⟧.");
  }
  const auto label = [](const Data& data, const char* otherwise) {
    const auto* file = std::get_if<File>(&data.source());
    return file != nullptr ? file->path : otherwise;
  };
  if (label(reference, "") == "-" && label(other, "") == "-")
    fail("Standard input can be only one of the two files.");
  const Study first(reference, statistics, job);
  const Study second(other, statistics, job);
  bool has_explained = false;
  for (size_t i = 0; i < first.definitions().size(); ++i) {
    const Definition& a = first.definitions()[i];
    const Definition& b = second.definitions()[i];
    if (!same_ignoring_case(a.formula(), b.formula())) {
      job.note({fmt::format("This compares {} in the first file with {} in the second.",
                            printable(a.formula()), printable(b.formula()))});
    }
    add_comparisons({{label(reference, "reference"), &first, &a, first.groups(a)[0]},
                     {label(other, "other"), &second, &b, second.groups(b)[0]}},
                    settings, has_explained, job);
  }
  return finish(job);
}

}  // namespace restrap
