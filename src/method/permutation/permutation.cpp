#include "method/permutation/permutation.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"
#include "statistic/variable.hpp"

namespace restrap {
namespace {

// Rounding moves a statistic by a tiny share of its usual size, which a fixed batch shows.
constexpr size_t kUsualLanes = 16;

double rounding_of(double observed, const LaneValues& usual) {
  std::vector<double> sizes = {0};
  for (const double value : std::span(usual).first(kUsualLanes)) {
    if (std::isfinite(value)) sizes.push_back(std::abs(value));
  }
  std::ranges::sort(sizes);
  return 1e-11 *
         std::max(std::isfinite(observed) ? std::abs(observed) : 0, sizes[sizes.size() * 3 / 4]);
}

Visit visit_of(const Permutation& test, const BatchStatistics& statistics, size_t count) {
  Visit visit{test.permutations, statistics, {}, test.summed, test.nanoseconds};
  Arrangements arrangements(test.permutations, Key(0));
  std::vector<LaneValues> values(count);
  arrangements.select_observed();
  statistics(arrangements, values);
  for (const LaneValues& own : values)
    visit.observed.push_back({own[0], test.mirror ? test.mirror(own[0]) : -own[0], test.rounding});
  if (!test.scores.empty()) return visit;

  arrangements.select({0, kUsualLanes});
  statistics(arrangements, values);
  for (size_t i = 0; i < count; ++i)
    visit.observed[i].tolerance += rounding_of(visit.observed[i].value, values[i]);
  return visit;
}

double enumeration_nanoseconds(const Permutation& test, const Count& count) {
  return count.value *
         (test.nanoseconds + 8 + static_cast<double>(test.permutations.labels.size()));
}

bool are_whole(std::span<const double> scores) {
  return std::ranges::all_of(scores, [](double x) { return x == std::floor(x); });
}

double ones_in(const PermutationScheme& permutations, Range stratum) {
  return static_cast<double>(std::ranges::count(stratum.of(std::span(permutations.labels)), 1));
}

// Empty where no exact shortcut could apply, which saves sorting the scores.
std::vector<Urn> urns_of(const Permutation& test, const Count& count) {
  const std::span<const double> scores = test.scores;
  if (scores.empty() || (count.value > 1e30 && !are_whole(scores))) return {};
  if (test.permutations.flips) return {Urn::of(scores, std::nullopt)};
  std::vector<Urn> urns;
  for (const Range stratum : test.permutations.strata)
    urns.push_back(Urn::of(stratum.of(scores), ones_in(test.permutations, stratum)));
  return urns;
}

// What each way of counting every arrangement would cost, in nanoseconds.
struct ExactRoutes {
  ExactRoutes(const Permutation& test, const Count& count, const TestRun& run)
      : urns(run.exactness == Exactness::never ? std::vector<Urn>() : urns_of(test, count)),
        by_visiting(enumeration_nanoseconds(test, count)),
        by_lattice(urns.empty() ? kInfinity : lattice_nanoseconds(urns)),
        by_meeting(urns.empty() || count.value <= kPictureSize ? kInfinity
                                                               : meeting_nanoseconds(urns)),
        cheapest(std::min({by_visiting, by_lattice, by_meeting})) {}

  std::vector<Urn> urns;
  double by_visiting;
  double by_lattice;
  double by_meeting;
  double cheapest;
};

}  // namespace

void TestOutcome::turn() {
  statistic = 0 - statistic;
  std::swap(p.less, p.greater);
  for (double& value : null_sample) value = 0 - value;
}

Permutation sum_permutation(std::string name, PermutationScheme permutations, Values scores,
                            double rounding) {
  Permutation test{std::move(name), std::move(permutations), {}};
  const std::span<const double> all = test.scores = std::move(scores);
  if (test.permutations.flips) test.expected = total(all) / 2;
  for (const Range stratum : test.permutations.strata) {
    test.expected += total(stratum.of(all)) * ones_in(test.permutations, stratum) /
                     static_cast<double>(stratum.size());
  }
  double reach = 0;
  for (const double score : all) reach += std::abs(score);
  const auto units = static_cast<double>(all.size());
  test.rounding = rounding + kEpsilon * reach * (are_whole(all) ? 2 : 2 + std::sqrt(units));
  test.nanoseconds = 2 + 0.05 * units;

  const double power = shrinking_power(largest_distance(all, 0));
  std::vector<double> scaled(all.begin(), all.end());
  for (double& score : scaled) score *= power;
  const Values column(std::move(scaled));
  test.summed = {{{column.data()}}, 1};
  test.statistic = [power, expected = test.expected, column, summands = test.summed.summands](
                       Arrangements& arrangements, LaneValues& sums) {
    sums = arrangements.sums(1, summands)[0];
    for (double& sum : sums) sum = sum / power - expected;
  };
  return test;
}

void check_movable(const PermutationScheme& permutations, const Count& count) {
  if (count.value > 1) return;
  fail(
      "The labels cannot move: each of the {} strata holds one group only, so there is 1 "
      "arrangement. Use strata that have more than one group.",
      permutations.strata.size());
}

bool goes_exact(const Count& count, double nanoseconds, const TestRun& run) {
  constexpr double kMostSeconds = 600;
  if (run.exactness != Exactness::always) {
    return run.exactness == Exactness::if_cheap &&
           (nanoseconds <= run.seconds * 1e9 || count.value <= static_cast<double>(run.resamples));
  }
  if (nanoseconds > kMostSeconds * 1e9) {
    fail(
        "⟦exact⟧ is out of reach: there are {} arrangements, and no shortcut for this statistic "
        "and data. Without it, random arrangements give a valid p-value and its error.",
        count_text(count));
  }
  return true;
}

Arranged Arranged::within_budget(const Count& all, double nanoseconds, const TestRun& run) {
  if (!goes_exact(all, nanoseconds, run)) return {run.key, run.resamples};
  return {std::nullopt, static_cast<uint64_t>(std::min(all.value, 0x1p63))};
}

TestOutcome lattice_outcome(const Lattice& lattice, const Observed& observed, const Count& count,
                            const std::function<double(double)>& statistic) {
  TestOutcome outcome{
      .method = "permutation", .statistic_name = "", .exact = true, .arrangements = count};
  Tails tails;
  for (size_t index = 0; index < lattice.chances.size(); ++index) {
    if (lattice.chances[index] == 0) continue;
    const double value = statistic(lattice.value(index));
    tails.add(observed, value, lattice.chances[index]);
    outcome.null_sample.resize(std::llround(tails.all * kPictureSize), value);
  }
  outcome.p = PValues::exact(tails, count.value);
  outcome.is_most_extreme =
      count.value < 1e300 &&
      (statistic(lattice.first) >= observed.value - observed.tolerance ||
       statistic(lattice.value(lattice.chances.size() - 1)) <= observed.value + observed.tolerance);
  return outcome;
}

bool is_run_exactly(const Permutation& test, const TestRun& run) {
  const Count count = test.permutations.arrangements();
  return goes_exact(count, ExactRoutes(test, count, run).cheapest, run);
}

TestOutcome run_permutation(const Permutation& test, const TestRun& run) {
  const Count count = test.permutations.arrangements();
  check_movable(test.permutations, count);
  const Visit visit = visit_of(
      test,
      [own = test.statistic](Arrangements& arrangements, std::span<LaneValues> out) {
        own(arrangements, out[0]);
      },
      1);
  const Observed& observed = visit.observed[0];
  Progress& progress = run.workers.progress();
  const auto [urns, by_visiting, by_lattice, by_meeting, cheapest] = ExactRoutes(test, count, run);

  TestOutcome outcome;
  const auto tails_of = [&](const std::optional<Key>& key, uint64_t size, bool for_picture) {
    outcome.null_sample.resize(for_picture ? std::min<uint64_t>(size, run.kept) : 0);
    return count_tails(visit, key, size, run.workers,
                       std::array{std::span(outcome.null_sample)})[0];
  };
  if (std::isnan(observed.value)) {
    outcome.p = {};
  } else if (const auto arranged = Arranged::within_budget(count, cheapest, run);
             !arranged.is_exact()) {
    const Tails tails = tails_of(arranged.key, arranged.count, true);
    outcome.p = arranged.p_values(tails);
    outcome.undefined = static_cast<double>(run.resamples) - tails.all;
  } else if (cheapest == by_lattice) {
    outcome = lattice_outcome(sum_lattice(urns, progress), observed, count,
                              [&](double sum) { return sum - test.expected; });
  } else {
    const Tails tails =
        cheapest == by_meeting
            ? meet_in_the_middle(urns,
                                 {observed.value + test.expected, observed.mirror + test.expected,
                                  observed.tolerance},
                                 progress)
            : tails_of(arranged.key, arranged.count, arranged.count <= run.kept);
    if (outcome.null_sample.empty() && run.kept > 0) tails_of(run.key, run.kept, true);
    outcome.p = arranged.p_values(tails);
    outcome.exact = true;
    outcome.undefined = cheapest == by_meeting ? 0 : count.value - tails.all;
    outcome.is_most_extreme = std::max(tails.less, tails.greater) == tails.all;
  }
  if (outcome.exact && cheapest != by_visiting) run.workers.note_shortcut("the exact test");
  outcome.method = test.permutations.flips ? "signs" : "permutation";
  outcome.statistic_name = test.statistic_name;
  outcome.arrangements = count;
  outcome.statistic = test.reported ? test.reported(observed.value) : observed.value;
  if (test.reported)
    std::ranges::transform(outcome.null_sample, outcome.null_sample.begin(), test.reported);
  return outcome;
}

std::vector<PValues> run_together(const Permutation& test, const BatchStatistics& statistics,
                                  size_t count, const TestRun& run) {
  const Count all = test.permutations.arrangements();
  check_movable(test.permutations, all);
  const Visit visit = visit_of(test, statistics, count);
  const auto arranged = Arranged::within_budget(all, enumeration_nanoseconds(test, all), run);
  std::vector<PValues> p;
  for (const Tails& own : count_tails(visit, arranged.key, arranged.count, run.workers, {}))
    p.push_back(arranged.p_values(own));
  return p;
}

}  // namespace restrap
