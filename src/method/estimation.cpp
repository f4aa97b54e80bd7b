#include "method/estimation.hpp"

#include <algorithm>
#include <cmath>

#include "method/bootstrap/methods.hpp"
#include "method/cautions.hpp"
#include "method/design_text.hpp"
#include "method/interval_record.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

// Weights hide a quantile's own rows, so its extremes are looked for in the groups as they stand.
Diagnosis diagnose(const Inquiry& inquiry, const Plan& plan) {
  const Question& question = inquiry.question;
  const Traits& traits = question.definition.traits();
  const bool hides_ranks = plan.parts()[0].is_weighted() && plan.kind() == Leaf::Kind::stepwise;
  const Comparison apart{GroupLayout::independent,
                         hides_ranks ? question.comparison.arms : std::vector<Arm>()};
  return {find_extreme(hides_ranks ? *apart.plan(question.definition, Effect::difference) : plan,
                       inquiry.settings.confidence),
          find_heavy_tail(plan),
          find_pattern(plan, inquiry.listing, traits.kind != Traits::Kind::slope,
                       inquiry.workers.progress())};
}

}  // namespace

Estimation::Estimation(const Inquiry& inquiry)
    : inquiry_(inquiry),
      settings_(inquiry.settings),
      stated_(with_fitted_blocks(inquiry.question.plan, settings_, inquiry.workers.progress()),
              inquiry.key, settings_.resamples, inquiry.workers),
      diagnosis_(diagnose(inquiry, stated_.plan())) {}

const Facts& Estimation::facts() {
  if (!facts_) {
    facts_ = facts_of(inquiry_.question, for_auto(), diagnosis_, inquiry_.wishes);
    facts_->design.is_partitioned = inquiry_.is_partitioned;
  }
  return *facts_;
}

// Bootstrap-t covers best with circular blocks of twice the length that suits a standard error.
Bootstrap& Estimation::for_auto() {
  const bool may_choose =
      settings_.scheme.blocks ? settings_.needs_block_length() : diagnosis_.pattern.is_series;
  if (!may_choose || !settings_.scheme.weights.empty()) return stated_;
  if (!blocked_) {
    const auto kind = settings_.kind_for_auto();
    const auto blocks = fitted_blocks(stated_.plan(), kind, 2, stated_.workers().progress());
    blocked_.emplace(stated_.redesigned(
        [&](Design& design, size_t part) { design.scheme.blocks = blocks[part]; }));
  }
  return *blocked_;
}

Bootstrap& Estimation::leading() {
  return !settings_.intervals.empty() && settings_.intervals[0] == "auto" ? for_auto() : stated_;
}

const Choice& Estimation::automatic() {
  if (!automatic_) {
    automatic_ = follow(choose_interval(facts()), inquiry_.question, for_auto(),
                        settings_.confidence, of_test_);
    if (diagnosis_.pattern.is_series && blocked_)
      automatic_->reason += "; blocks allow for the dependence between rows";
  }
  return *automatic_;
}

Choice Estimation::interval(const std::string& name) {
  if (name == "auto") return automatic();
  if (name == "inversion") {
    if (inversion_) return {name, "", inversion_};
    fail(
        "⟦interval=inversion⟧ needs a permutation test of a mean, a quantile or a trimmed mean, as "
        "a difference or a ratio, or a bootstrap test of one.");
  }
  const bool differs = &leading() != &stated_;
  return {name, differs ? "it resampled " + describe(stated_.plan()) : "",
          find_method(name)->limits(stated_)};
}

void Estimation::warn_of_diagnosis(const Result& result, Warnings& warnings) {
  const bool has_auto = settings_.asks_for("auto");
  if (diagnosis_.extreme) {
    const bool assumes_normality =
        has_auto && choose_interval(facts()).recipe == IntervalPlan::Recipe::student;
    if (!assumes_normality) warn_of_extreme(*diagnosis_.extreme, has_auto, result, warnings);
  }
  if (diagnosis_.heavy_tail) warn_of_heavy_tail(*diagnosis_.heavy_tail, has_auto, result, warnings);
  warn_of_series(diagnosis_.pattern,
                 settings_.scheme.weights.empty() &&
                     (has_auto || (settings_.intervals.empty() && !settings_.always_resamples)),
                 result, warnings);
}

void Estimation::report(Result& result, Warnings& warnings) {
  const auto& names = settings_.intervals;
  const Rescaling& units = inquiry_.question.units;
  if (names.empty() && !settings_.always_resamples && !leading().has_replicates()) {
    const bool has_error =
        leading().plan().kind() != Leaf::Kind::opaque && facts().design.fewest_units > 1;
    result.se = has_error ? leading().analytic_error() * std::abs(units.scale) : kNaN;
    return warn_of_diagnosis(result, warnings);
  }
  // Whatever needs each resample's standard error goes first, so that they are drawn only once.
  for (const std::string& name : names) {
    const Method* method = find_method(name);
    if (method != nullptr && method->needs_errors) stated_.replicates_with_errors();
  }
  if (settings_.asks_for("auto")) automatic();

  Bootstrap& bootstrap = leading();

  warn_of_size(bootstrap.plan(), result, warnings);
  warn_of_diagnosis(result, warnings);
  add_replicates(bootstrap, units, settings_, result, warnings);
  for (const std::string& name : names) {
    if (name != "inversion" || inversion_ || !settings_.wants_all)
      add_interval(name, interval(name), units, settings_, result, warnings);
  }
}

Wishes wishes_of(const Settings& settings) {
  Wishes wishes;
  wishes.confidence = settings.confidence;
  wishes.names_interval = !settings.intervals.empty() && settings.intervals[0] != "auto";
  wishes.asks_for_inversion = settings.asks_for("inversion");
  return wishes;
}

std::shared_ptr<const Plan> with_fitted_blocks(std::shared_ptr<const Plan> plan,
                                               const Settings& settings, Progress& progress) {
  if (!settings.needs_block_length()) return plan;
  const auto blocks = fitted_blocks(*plan, settings.scheme.blocks->kind, 1, progress);
  std::vector<Sample> samples = plan->samples();
  for (size_t part = 0; part < samples.size(); ++part)
    samples[part].design.scheme.blocks = blocks[part];
  return std::make_shared<const Plan>(std::move(samples), plan->recipe());
}

double estimation_work(size_t rows, const Settings& settings) {
  double passes = 1;
  for (const std::string& name : settings.intervals) {
    if (const Method* method = find_method(name)) passes += method->passes;
  }
  return passes * static_cast<double>(rows) * static_cast<double>(settings.resamples);
}

std::string describe(const Plan& plan, std::string_view row_noun) {
  std::string text;
  for (auto part = plan.parts().rbegin(); part != plan.parts().rend(); ++part) {
    text += (text.empty() ? "" : " against ") + describe(part->design(), row_noun);
  }
  return text;
}

}  // namespace restrap
