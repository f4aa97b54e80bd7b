#include "method/analysis.hpp"

#include <fmt/format.h>

#include <cmath>

#include "method/classical.hpp"
#include "method/interval_record.hpp"
#include "method/test_record.hpp"
#include "method/testing.hpp"

namespace restrap {
namespace {

double reduced_no_effect(const Question& question) {
  return question.effect == Effect::ratio ? 1 : 0;
}

void add_test(const Inquiry& inquiry, const WantedTest& wanted, Testing& testing, Result& result,
              Warnings& warnings) {
  const Question& question = inquiry.question;
  TestOutcome outcome = testing.outcome();
  if (question.units.scale < 0) outcome.turn();
  const TestPlan& plan = testing.plan();
  if (plan.recipe == TestPlan::Recipe::interval) outcome.statistic = result.estimate;
  if (plan.stat == TestStat::raw && question.effect == Effect::difference &&
      plan.recipe != TestPlan::Recipe::pairings) {
    const double size = std::abs(question.units.scale);
    outcome.statistic *= size;
    for (double& value : outcome.null_sample) value *= size;
  }
  result.test = test_record(outcome, wanted.settings, wanted.null);
  warn_of_test(outcome, *result.test, subject_of(result), inquiry.settings.confidence.level,
               warnings);
}

}  // namespace

double no_effect(const Question& question) { return question.units(reduced_no_effect(question)); }

Answer analyse(Inquiry inquiry, const std::optional<WantedTest>& test, Result& result,
               Warnings& warnings) {
  const Question& question = inquiry.question;
  if (test) {
    inquiry.wishes.add(test->settings.wishes);
    inquiry.wishes.null_is_no_effect = test->null == no_effect(question);
  }
  inquiry.wishes.effect = question.effect;
  Estimation estimation(inquiry);
  std::optional<Testing> testing;
  if (test) {
    testing.emplace(inquiry, estimation,
                    inquiry.wishes.null_is_no_effect ? reduced_no_effect(question)
                                                     : question.units.back(test->null));
    if (test->is_reported) testing->outcome();
  }
  estimation.report(result, warnings);
  const Plan& resampled = estimation.leading().plan();
  const bool is_of_pairs = question.comparison.grouping == GroupLayout::paired &&
                           question.effect != Effect::cliffs_delta;
  result.design = describe(resampled, is_of_pairs ? "pair" : "row");
  Answer answer{estimation.diagnosis().pattern,
                resampled.parts()[0].design().scheme.blocks.has_value(),
                estimation.diagnosis().extreme.has_value()};
  if (!test || !test->is_reported) return answer;

  add_test(inquiry, *test, *testing, result, warnings);
  if (testing->agrees_with_interval()) reconcile(result);
  if (!inquiry.is_partitioned) result.classical = classical_test(inquiry, test->null);
  const Facts& facts = estimation.facts();
  answer.may_permute_together = facts.wishes.null_is_no_effect && may_be_permuted(facts);
  if (answer.pattern.is_series && result.test->arrangements > 0) {
    answer.notes.push_back(
        fmt::format("Because of {}, p comes from permuting rows, as if they were independent.",
                    facts.wishes.stated.empty() ? "⟦method⟧" : facts.wishes.stated));
  }
  if (auto note = disagreement(result)) answer.notes.push_back(*std::move(note));
  return answer;
}

}  // namespace restrap
