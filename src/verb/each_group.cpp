#include "verb/each_group.hpp"

#include "base/support/text.hpp"
#include "method/analysis.hpp"
#include "method/cautions.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/input/repeated_units.hpp"
#include "verb/input/row_order.hpp"

namespace restrap {
namespace {

std::optional<WantedTest> wanted_test(const Definition& definition, const TestSettings* settings,
                                      const Options& options) {
  if (settings == nullptr) return std::nullopt;
  const double null = options.null.value_or(definition.traits().natural_null());
  if (const ValueRange range = definition.traits().range; !range.holds(null)) {
    fail("⟦null⟧ is {}, but {} runs from {} to {}.", null, printable(definition.formula()),
         range.lowest, range.highest);
  }
  return WantedTest{*settings, null};
}

Answer analyse_group(const GroupTask& task, const ListingOf& listing,
                     const std::optional<WantedTest>& test, const Job& job) {
  return analyse({task.question, job.settings, wishes_of(job.settings), listing,
                  job.key_of(task.group.level), task.workers},
                 test, task.result, task.warnings);
}

void explain_order(const Study& study, const Definition& definition, const Group& group,
                   const Answer& answer, const Result& result, Job& job) {
  constexpr size_t kManyLevels = 10;
  const Reading reading = other_reading(
      answer.pattern, answer.uses_blocks, study.clues(), group.layout,
      [](const OtherColumn& column) { return column.whole()->levels.size() >= kManyLevels; });
  const auto reread = [&] {
    Rereading again(reading, job, cost_of_resample(definition, group.layout.design.rows), true);
    const Group regrouped = rearranged(group, again.design(study.table()));
    for_each_group(definition, {&regrouped, 1}, again.job(),
                   [&](const GroupTask& task) { analyse_group(task, {}, {}, again.job()); });
    return again.job().record.results[0];
  };
  report_order(answer.pattern, reading, result,
               result.intervals.empty() ? std::nullopt : Rereading::interval_of(reread), job);
}

}  // namespace

void for_each_group(const Definition& definition, std::span<const Group> groups, Job& job,
                    const std::function<void(const GroupTask&)>& complete) {
  std::vector<size_t> rows;
  for (const Group& group : groups) rows.push_back(group.layout.design.rows);
  job.add_results(rows,
                  [&](size_t index, const Workers& workers, Result& result, Warnings& warnings) {
                    const Group& group = groups[index];
                    const Question question({definition, Effect::difference, {}},
                                            Comparison::of_one(group.sample()), job.progress);
                    result = result_for(definition, group);
                    result.estimate = question.units(question.estimate);
                    if (!check_estimable(group.layout.design, groups.size() == 1, result, warnings))
                      return;
                    complete({definition, group, index, question, workers, result, warnings});
                  });
}

void analyse_each_group(const Study& study, const TestSettings* test, Job& job) {
  constexpr size_t kMostNotes = 6;
  job.progress.expect(estimation_work(study.table().rows(), job.settings) *
                      static_cast<double>(study.definitions().size()));
  const ListingOf listing = study.clues().listing();
  bool has_explained = false;
  for (const Definition& definition : study.definitions()) {
    const std::optional<WantedTest> wanted = wanted_test(definition, test, job.options);
    const std::vector<Group> groups = study.groups(definition);
    std::vector<GroupRows> rows;
    for (const Group& group : groups) rows.push_back({study.clues(), group.layout});
    settle_repeated_units(rows, kOnlyWarnOfUnits, job);
    std::vector<Answer> answers(groups.size());
    for_each_group(definition, groups, job, [&](const GroupTask& task) {
      answers[task.index] = analyse_group(task, listing, wanted, job);
    });
    const auto results = std::span(job.record.results).last(groups.size());
    for (size_t i = 0; i < groups.size(); ++i) {
      if (job.record.notes.size() < kMostNotes) job.note(answers[i].notes);
      if (answers[i].pattern && !std::exchange(has_explained, true))
        explain_order(study, definition, groups[i], answers[i], results[i], job);
    }
  }
}

}  // namespace restrap
