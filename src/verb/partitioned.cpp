#include "method/bootstrap/merged_sums.hpp"
#include "method/partition_plan.hpp"
#include "verb/options/compare_settings.hpp"
#include "verb/options/job.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/support/text.hpp"
#include "engine/routes/observed.hpp"
#include "method/analysis.hpp"
#include "method/bootstrap/bootstrap_test.hpp"
#include "method/cautions.hpp"
#include "method/interval_record.hpp"
#include "method/test_record.hpp"
#include "restrap/internal/fail.hpp"
#include "verb/input/layout.hpp"
#include "verb/input/reference.hpp"

namespace restrap {
namespace {

// The sizes of a design, without its rows. One empty cluster marks the units as clusters.
Sample outline(size_t rows, std::span<const StratumSums> strata, bool clustered) {
  Design design(rows);
  design.strata.clear();
  size_t units = 0;
  for (const StratumSums& stratum : strata) {
    design.strata.push_back({units, units + stratum.units});
    units += stratum.units;
  }
  if (clustered) design.clusters.resize(1);
  return {{}, std::move(design)};
}

Sample counted_sample(std::span<const CountedValues> strata) {
  std::vector<double> values;
  std::vector<double> counts;
  Design design(0);
  design.strata.clear();
  for (const auto& [own, own_counts] : strata) {
    design.strata.push_back({values.size(), values.size() + own.size()});
    values.insert(values.end(), own.begin(), own.end());
    counts.insert(counts.end(), own_counts.begin(), own_counts.end());
  }
  design.rows = values.size();
  design.counts = std::move(counts);
  return {{std::move(values)}, std::move(design)};
}

class Partitioned final : public PartitionedVerb {
 public:
  Partitioned(std::string_view verb, Options options);

  Record& record() override { return job_.record; }
  int effect_number() const override { return static_cast<int>(effect()); }
  size_t reference(const std::vector<std::string>& labels,
                   const std::optional<std::string>& first_level) const override;
  PartitionNeeds needs(const std::string& statistic) const override;
  void add_sums(const PartitionedSubject& subject, const PartitionSummer& summer,
                const std::vector<std::vector<StratumSums>>& parts) override;
  void add_counted(const PartitionedSubject& subject,
                   const std::vector<std::vector<CountedValues>>& groups) override;
  Record finish() override;

 private:
  Effect effect() const { return compare_ ? compare_->effect : Effect::difference; }
  Result start(const PartitionedSubject& subject) const;
  bool can_resample(const Plan& plan, const Result& result);
  void check_runs(const PartitionedSubject& subject, const Definition& definition,
                  const Result& result);
  Wishes wishes() const;
  void judge(Result& result) const;

  Options options_;
  Job job_;
  std::optional<CompareSettings> compare_;
};

Partitioned::Partitioned(std::string_view verb, Options options)
    : options_(std::move(options)), job_(verb, options_) {
  if (verb == "compare") compare_.emplace(options_, job_.settings);
  const std::vector<std::pair<bool, const char*>> refused = {
      {!options_.columns.empty(), "⟦columns⟧"},
      {!options_.paired.empty(), "⟦paired⟧"},
      {!options_.counts.empty(), "⟦counts⟧"},
      {!options_.time.empty(), "⟦time⟧"},
      {!options_.block.empty(), "⟦block⟧"},
      {options_.subsample.has_value(), "⟦subsample⟧"},
      {options_.bayesian, "⟦bayesian⟧"},
      {effect() == Effect::cliffs_delta, "Cliff's delta"}};
  for (const auto& [is_given, name] : refused) {
    if (!is_given) continue;
    fail_as("needs-all-rows",
            "{} does not apply to partitions, which take ⟦by⟧, ⟦strata⟧ and ⟦cluster⟧. For pairs "
            "or a series, make the pair or a stretch of time the cluster.",
            name);
  }
  for (const std::string& name : job_.settings.intervals) {
    if (std::ranges::count(kMergedIntervals, name) > 0) continue;
    fail_as("needs-all-rows",
            "The {} interval needs all the rows in one place. Partitions take: {}.", name,
            listed(std::vector<std::string>(kMergedIntervals.begin(), kMergedIntervals.end())));
  }
  if (!compare_) return;
  Facts facts;
  facts.design = {.grouping = GroupLayout::independent, .is_partitioned = true};
  facts.wishes = wishes();
  const TestPlan test = choose_test(facts);
  if (!test.refusal.empty()) fail("{}", test.refusal);
}

Wishes Partitioned::wishes() const {
  Wishes all = wishes_of(job_.settings);
  if (compare_) all.add(compare_->test.wishes);
  return all;
}

size_t Partitioned::reference(const std::vector<std::string>& labels,
                              const std::optional<std::string>& first_level) const {
  return compare_->reference_among(labels, options_.ref, first_level);
}

PartitionNeeds Partitioned::needs(const std::string& statistic) const {
  if (compare_) compare_->check(Definition(Statistic(statistic)));
  return partition_needs(statistic, !options_.cluster.empty());
}

Result Partitioned::start(const PartitionedSubject& subject) const {
  Result result{.name = subject.statistic,
                .formula = subject.formula,
                .group = subject.groups.back(),
                .n = std::reduce(subject.rows.begin(), subject.rows.end()),
                .effect = compare_ ? compare_->effect_name : ""};
  for (size_t group = 0; compare_ && group < 2; ++group)
    result.groups.push_back({subject.groups[group].value_or(""), subject.rows[group]});
  return result;
}

bool Partitioned::can_resample(const Plan& plan, const Result& result) {
  for (size_t side = 0; plan.parts().size() == 2 && side < 2; ++side)
    check_design(plan.parts()[side].design(), "group " + in_quotes(result.groups[side].label));
  return check_estimable(plan.parts()[0].design(), compare_ || !result.group, result,
                         job_.record.warnings);
}

// In memory, auto would turn to blocks or to subsamples. Partitions allow neither.
void Partitioned::check_runs(const PartitionedSubject& subject, const Definition& definition,
                             const Result& result) {
  ListingOf listing;
  if (!options_.independent)
    listing = [&] { return subject.is_in_time_order() ? Listing::dated : Listing::table; };
  for (const std::vector<Values>& run : subject.runs) {
    if (run[0].size() < 20) continue;
    const auto plan = plan_for(definition, {run, Design(run[0].size())});
    if (const Pattern pattern = find_pattern(*plan, listing, true, job_.progress);
        pattern && !pattern.is_of_sorted_values) {
      const std::string message = fmt::format(
          "{}: neighbouring rows are correlated ({:.2f} from one to the next), so an interval for "
          "independent rows {} too narrow. Name what they share, such as a user or a day, as the "
          "cluster; if the order means nothing, add ⟦independent⟧.",
          subject_of(result), pattern.neighbour_correlation,
          pattern.is_series ? "would be" : "may be");
      if (pattern.is_series) fail("{}", message);
      job_.record.warnings.push_back({"dependence", message});
    }
    if (!find_heavy_tail(*plan)) continue;
    job_.record.warnings.push_back(
        {"heavy-tail", subject_of(result) +
                           ": the data may have no variance, so this interval may be too narrow. "
                           "A median is far more stable."});
  }
}

void Partitioned::judge(Result& result) const {
  if (!compare_ || !compare_->gate.is_set()) return;
  const Interval& first = result.intervals[0];
  result.gate = compare_->gate.judge(result.groups[0].estimate,
                                     std::array{ValueRange{first.low, first.high}});
}

void Partitioned::add_sums(const PartitionedSubject& subject, const PartitionSummer& summer,
                           const std::vector<std::vector<StratumSums>>& parts) {
  const auto& plan = dynamic_cast<const PartitionPlan&>(summer);
  const Settings& settings = job_.settings;
  Warnings& warnings = job_.record.warnings;
  Result& result = job_.record.results.emplace_back(start(subject));
  std::vector<Sample> outlines;
  std::vector<MergedPart> merged;
  double df = kInfinity;
  for (size_t part = 0; part < parts.size(); ++part) {
    outlines.push_back(outline(parts.size() == 1 ? result.n : subject.rows[part], parts[part],
                               !options_.cluster.empty()));
    merged.push_back({plan.sums(part).summands(), parts[part], plan.groups_of_leaves(part)});
    df = std::min(df, outlines.back().design.degrees_of_freedom());
  }
  const Plan sizes(std::move(outlines), [](Parts& all) { return all[0].count(); });
  AlreadyResampled sums =
      merged_bootstrap(plan.plan(), merged, settings.resamples, df, job_.progress);
  result.design = describe(sizes);
  std::vector<Estimate> groups;
  for (GroupSummary& group : result.groups) {
    AlreadyResampled own = merged_bootstrap(*plan.of_group(groups.size()), merged,
                                            settings.resamples, df, job_.progress);
    group.estimate = groups.emplace_back(Estimate{own.estimate(), own.analytic_error()}).value;
  }
  const Question example(
      {plan.definition(), effect(), compare_ ? std::optional(groups[0].value) : std::nullopt},
      plan.examples(), job_.progress);
  const Rescaling& units = example.units;
  result.estimate = units(sums.estimate());
  if (!can_resample(sizes, result)) return;
  check_runs(subject, plan.definition(), result);
  warn_of_size(sizes, result, warnings);
  add_replicates(sums, units, settings, result, warnings);

  const ValueRange bounds = bounds_of(example);
  const Traits& traits = example.definition.traits();
  const auto has_one_sign = [&](const Arm& arm) { return keeps_sign(traits, arm); };
  Facts facts;
  facts.traits = traits;
  facts.design = {
      .grouping = example.comparison.grouping, .is_partitioned = true, .has_only_sums = true};
  facts.wishes = wishes();
  facts.wishes.effect = example.effect;
  facts.findings.is_at_bound =
      sums.estimate() == bounds.lowest || sums.estimate() == bounds.highest;
  facts.findings.keeps_sign =
      std::ranges::all_of(example.comparison.arms, has_one_sign) && sums.estimate() > 0;
  facts.findings.reference_may_be_zero = example.effect == Effect::ratio &&
                                         !has_one_sign(example.comparison.arms[0]) &&
                                         may_be_zero(groups[0], df, settings.confidence);
  const auto interval = [&](const std::string& name) {
    if (name != "auto") return Choice{name, "", find_method(name)->limits(sums)};
    const IntervalPlan chosen = choose_interval(facts);
    return finished(chosen,
                    chosen.recipe == IntervalPlan::Recipe::unbounded
                        ? open_limits()
                        : studentized_method(sums, scale_of(chosen.scale), chosen.sides),
                    sums.estimate(), bounds);
  };
  for (const std::string& name : settings.intervals)
    add_interval(name, interval(name), units, settings, result, warnings);
  if (!compare_) return;
  Choice first = interval(settings.intervals.empty() ? "auto" : settings.intervals[0]);
  first.limits = rescaled_limits(first.limits, units.scale, units.offset);
  result.test =
      test_record(interval_test(first, result.estimate, compare_->null, settings.resamples),
                  compare_->test, compare_->null);
  reconcile(result);
  judge(result);
}

void Partitioned::add_counted(const PartitionedSubject& subject,
                              const std::vector<std::vector<CountedValues>>& groups) {
  const Definition definition{Statistic(subject.statistic)};
  Result& result = job_.record.results.emplace_back(start(subject));
  Comparison comparison{compare_ ? GroupLayout::independent : GroupLayout::one, {}};
  for (const auto& group : groups) {
    std::vector<uint32_t> strata(group.size());
    std::iota(strata.begin(), strata.end(), 0);
    comparison.arms.push_back({counted_sample(group), std::move(strata)});
  }
  if (compare_ && !definition.traits().depends_on_size()) comparison.standardise();
  for (size_t group = 0; group < result.groups.size(); ++group)
    result.groups[group].estimate =
        observe(*comparison.plan_of_group(definition, group), false, job_.progress).value;
  const Question question(
      {definition, effect(), compare_ ? std::optional(result.groups[0].estimate) : std::nullopt},
      std::move(comparison), job_.progress);
  result.design = describe(*question.plan);
  result.estimate = question.units(question.estimate);
  if (!can_resample(*question.plan, result)) return;
  check_runs(subject, definition, result);
  std::optional<WantedTest> test;
  if (compare_) test.emplace(WantedTest{compare_->test, compare_->null});
  analyse({question,
           job_.settings,
           wishes_of(job_.settings),
           {},
           job_.key_of(subject.level),
           job_.workers,
           true},
          test, result, job_.record.warnings);
  judge(result);
}

Record Partitioned::finish() {
  Record& record = job_.record;
  // Each statistic has the same groups against the reference, one after another.
  for (auto first = record.results.begin(); compare_ && first != record.results.end();) {
    const auto end = std::find_if(first, record.results.end(),
                                  [&](const Result& other) { return other.name != first->name; });
    const std::span against_one(std::exchange(first, end), end);
    if (against_one.size() == 1) continue;
    Test omnibus = adjust_by_holm(against_one);
    if (!record.omnibus) record.omnibus = std::move(omnibus);
  }
  const Result& first = record.results.at(0);
  const std::string test = compare_ ? ", and tested by " + test_phrase(*first.test) : "";
  record.methods =
      fmt::format("{}{} was estimated from {} in partitions{}{}",
                  compare_ ? "The " + first.effect + " in " : "", printable(first.formula),
                  first.design, test, methods_ending(record));
  return job_.finish();
}

}  // namespace

std::unique_ptr<PartitionedVerb> PartitionedVerb::make(std::string_view verb, Options options) {
  return std::make_unique<Partitioned>(verb, std::move(options));
}

}  // namespace restrap
