#include "data/table/features.hpp"

#include <algorithm>
#include <cmath>

#include "method/permutation/many_tests.hpp"
#include "method/permutation/scores.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/verbs.hpp"

#include "base/support/text.hpp"
#include "method/test_record.hpp"
#include "verb/input/depth.hpp"
#include "verb/input/layout.hpp"
#include "verb/input/sample_sheet.hpp"

namespace restrap {
namespace {

using State = FeatureOutcome::State;

class SampleValues {
 public:
  SampleValues(const FeatureTable& table, const Samples& samples) : samples_(samples) {
    for (const Row row : samples.rows) columns_.push_back(table.samples[row].data());
  }

  PermutationScheme permutations() const {
    return samples_.are_pairs
               ? PermutationScheme{std::vector<uint32_t>(columns_.size() / 2, 1), {}, 2, true}
               : samples_.permutations;
  }

  void values(size_t feature, std::span<double> out) const {
    if (!samples_.are_pairs) {
      for (size_t unit = 0; unit < out.size(); ++unit) out[unit] = columns_[unit][feature];
      return;
    }
    std::vector<double> before(out.size());
    std::vector<double> after(out.size());
    for (size_t unit = 0; unit < out.size(); ++unit) {
      out[unit] = columns_[2 * unit + 1][feature] - columns_[2 * unit][feature];
      if (std::isnan(out[unit])) continue;
      before[unit] = columns_[2 * unit][feature];
      after[unit] = columns_[2 * unit + 1][feature];
    }
    const Scores changes = shifted_scores(after, before);
    for (size_t unit = 0; unit < out.size(); ++unit) {
      if (!std::isnan(out[unit])) out[unit] = changes.values[unit] / changes.factor;
    }
  }

 private:
  const Samples& samples_;
  std::vector<const double*> columns_;
};

std::string statistic_name(const Samples& samples, bool by_rank) {
  if (samples.groups.size() > 2) return by_rank ? "Kruskal-Wallis H" : "Welch F";
  if (samples.are_pairs) return by_rank ? "signed-rank z" : "paired t";
  return by_rank ? "rank-sum z" : "Welch t";
}

// How many arrangements give each value of the statistic, by swapping groups of equal size.
double symmetries(const PermutationScheme& permutations, const Test& test) {
  if (permutations.groups == 2 && test.alternative != "two-sided") return 1;
  for (const Range stratum : permutations.strata) {
    std::vector<size_t> sizes(permutations.groups);
    for (const uint32_t label : stratum.of(std::span(permutations.labels))) ++sizes[label];
    if (std::ranges::min(sizes) != std::ranges::max(sizes))
      return test.two_sided == "doubled" ? 2 : 1;
  }
  return std::tgamma(static_cast<double>(permutations.groups) + 1);
}

void warn_of_features(std::span<const FeatureOutcome> outcomes,
                      const PermutationScheme& permutations, const Count& count, Job& job) {
  const size_t units = permutations.labels.size();
  const std::vector<Result>& results = job.record.results;
  const auto warn = [&](const char* code, auto applies, std::string_view message) {
    std::vector<std::string> names;
    for (size_t i = 0; i < results.size(); ++i) {
      if (applies(i)) names.push_back(results[i].name);
    }
    if (names.empty()) return;
    job.record.warnings.push_back(
        {code, fmt::format("{} ({}): {}", counted(static_cast<double>(names.size()), "feature"),
                           listed(names, 3), message)});
  };
  const auto is_incomplete = [&](size_t i) { return results[i].n < units; };
  for (size_t i = 0; i < results.size() && !job.settings.drops_missing; ++i) {
    if (is_incomplete(i))
      fail("Feature {} has a missing cell, and ⟦missing⟧ is error.", in_quotes(results[i].name));
  }
  warn("missing", is_incomplete,
       "some cells are missing, so each was tested on the samples that it has.");
  warn(
      "degenerate", [&](size_t i) { return outcomes[i].state == State::constant; },
      "the values never vary, so p is 1. They do not count towards the adjustments.");
  warn(
      "undefined", [&](size_t i) { return outcomes[i].state == State::too_few; },
      "some group has too few values for a test. They do not count towards the adjustments.");
  warn(
      "resolution",
      [&](size_t i) {
        return outcomes[i].p.resamples > 0 &&
               results[i].test->p * (outcomes[i].p.resamples + 1) < 1.5;
      },
      "p is the smallest that the permutations drawn allow, and the true one may be smaller. Raise "
      "⟦resamples⟧ to see.");
  const auto tested =
      static_cast<double>(std::ranges::count(outcomes, State::tested, &FeatureOutcome::state));
  const double least_p = tested > 0 ? symmetries(permutations, *results[0].test) / count.value : 0;
  if (const double needed = std::ceil(tested * least_p / 0.05); needed > 1) {
    job.record.warnings.push_back(
        {"resolution",
         needed > tested
             ? fmt::format("The design is the limit: it has only {} arrangements, so no feature "
                           "can reach q = 0.05. Only more samples can help.",
                           count_text(count))
             : fmt::format(
                   "The design is the limit: it has only {} arrangements, so a feature can reach q "
                   "= 0.05 only if at least {} do together. Only more samples can help.",
                   count_text(count), with_commas(needed))});
  }
}

void add_tests(std::span<FeatureOutcome> outcomes, const Samples& samples, const Count& count,
               const TestSettings& settings, Record& record) {
  std::vector<double> p;
  const std::string name = statistic_name(samples, settings.stat == TestStat::rank);
  for (size_t i = 0; i < outcomes.size(); ++i) {
    FeatureOutcome& own = outcomes[i];
    if (own.state == State::constant) own = {own.state, kNaN, {1, 1, 1}, 1};
    Test& test = record.results[i].test.emplace(
        test_record({samples.are_pairs ? "signs" : "permutation", name, own.statistic, own.p,
                     own.p.resamples == 0 && own.state != State::too_few, count},
                    settings, 0));
    test.p_maxt = std::max(own.p_maxt, settings.doubled ? 0 : test.p);
    p.push_back(own.state == State::tested ? test.p : kNaN);
  }
  const std::vector<double> q = benjamini_hochberg(p);
  for (size_t i = 0; i < outcomes.size(); ++i)
    record.results[i].test->q_bh = outcomes[i].state == State::constant ? 1 : q[i];
}

}  // namespace

Record features(const Data& matrix, const Options& options) {
  Job job("features", options);
  TestSettings settings = test_settings_of(options, job.settings);
  if (!options.samples || options.by.empty())
    fail("features needs ⟦samples=SHEET⟧, and ⟦by⟧ to name the sheet's column of groups.");
  if (settings.stat == TestStat::raw)
    fail(
        "⟦test-stat=raw⟧ does not apply to features, whose statistics must share a scale. Use "
        "studentized or rank.");
  if (!options.paired.empty() && !options.strata.empty())
    fail("⟦strata⟧ adds nothing to ⟦paired⟧, whose labels move only within each id.");
  Request request;
  DesignColumns::request(options, request);
  FeatureTable table = load_features(matrix, *options.samples, request);
  job.note(table.notes);
  const bool by_rank = settings.stat == TestStat::rank;
  const Samples samples = samples_of(table.sheet, job, by_rank ? 1 : 2);
  if (samples.groups.size() > 2) {
    if (settings.alternative != Alternative::two_sided || settings.doubled ||
        !options.ref.empty()) {
      fail(
          "⟦alternative⟧, ⟦two-sided⟧ and ⟦ref⟧ do not apply to {} groups, which are tested all "
          "together.",
          samples.groups.size());
    }
    settings.alternative = Alternative::greater;
  }

  normalise(table, samples, job);
  const SampleValues cells(table, samples);

  // By default a lone feature can reach q = 0.02.
  const ManyTests tests{cells.permutations(),
                        table.features.size(),
                        [&](size_t feature, std::span<double> out) { cells.values(feature, out); },
                        by_rank,
                        settings.alternative,
                        settings.doubled,
                        options.resamples ? 0 : 50 * table.features.size(),
                        [&] { table.samples.clear(); }};
  std::vector<FeatureOutcome> outcomes =
      run_many_tests(tests, {job.key_of(0).child(Branch::test), job.settings.resamples,
                             settings.wishes.exactness, job.workers});

  Record& record = job.record;
  record.results.resize(outcomes.size());
  for (size_t feature = 0; feature < outcomes.size(); ++feature) {
    Result& result = record.results[feature];
    result.formula = result.name = std::move(table.features[feature]);
    result.effect = samples.groups.size() > 2 ? "range" : "difference";
    result.estimate = outcomes[feature].effect;
    result.n = outcomes[feature].size;
  }
  const Count count = tests.permutations.arrangements();
  add_tests(outcomes, samples, count, settings, record);
  warn_of_features(outcomes, tests.permutations, count, job);

  const std::string groups = samples.groups.size() > 2
                                 ? "among " + listed(samples.groups)
                                 : fmt::format("in {} against {}", printable(samples.groups[1]),
                                               printable(samples.groups[0]));
  const auto most = std::ranges::max_element(
      outcomes, {}, [](const FeatureOutcome& outcome) { return outcome.p.resamples; });
  Test typical = *record.results[most - outcomes.begin()].test;
  typical.resamples = std::min<uint64_t>(typical.resamples, record.resamples);
  record.methods = fmt::format(
      "Each of {}{} was compared {} by {}{}, with Westfall-Young step-down maxT and "
      "Benjamini-Hochberg adjustments{}",
      counted(static_cast<double>(outcomes.size()), "feature"),
      same_ignoring_case(options.normalise, "counts")
          ? ", as log2(x + 1) of counts normalised by the median of ratios,"
          : "",
      groups, test_phrase(typical),
      most->p.resamples > static_cast<double>(record.resamples)
          ? fmt::format(", and up to {} for the smallest p-values", with_commas(most->p.resamples))
          : "",
      methods_ending(record));
  return job.finish();
}

}  // namespace restrap
