#include <algorithm>
#include <cmath>
#include <map>

#include "inference/wide_hypergeometric.hpp"
#include "method/permutation/hypotheses.hpp"

namespace restrap {
namespace {

// Counts by group, and then by outcome.
using Table = std::array<std::array<double, 2>, 2>;

std::optional<std::map<uint32_t, Table>> tables_of(std::span<const Arm> arms) {
  std::map<uint32_t, Table> tables;
  for (size_t group = 0; group < 2; ++group) {
    const auto& [columns, design] = arms[group].sample;
    for (size_t own = 0; own < design.strata.size(); ++own) {
      auto& counts = tables[arms[group].strata[own]][group];
      for (size_t row = design.strata[own].begin; row < design.strata[own].end; ++row) {
        if (columns[0][row] != 0 && columns[0][row] != 1) return std::nullopt;
        counts[columns[0][row] == 1 ? 1 : 0] += design.count(row);
      }
    }
  }
  return tables;
}

// Two-sided, Fisher's test sums the tables that are no more probable than the observed one.
double no_more_probable(const Lattice& lattice, double observed) {
  const double place = observed - lattice.first;
  if (place < 0 || place >= static_cast<double>(lattice.chances.size())) return 0;
  const double most = lattice.chances[static_cast<size_t>(place)] * (1 + kTiedChances);
  double sum = 0;
  for (const double chance : lattice.chances) sum += chance <= most ? chance : 0;
  return sum;
}

}  // namespace

// Given the margins, an arrangement matters only through the other group's successes, which are
// hypergeometric: Fisher's test, or with strata the exact Cochran-Mantel-Haenszel test.
std::optional<TestOutcome> two_proportions_test(const Hypothesis& hypothesis,
                                                std::span<const Arm> arms, const TestRun& run) {
  if (!hypothesis.definition.traits().is_mean() || arms[0].sample.design.clustered() ||
      hypothesis.shift != 0 || hypothesis.effect > Effect::percent ||
      run.exactness == Exactness::never) {
    return std::nullopt;
  }
  const auto tables = tables_of(arms);
  if (!tables) return std::nullopt;
  std::vector<Urn> urns;
  Count count;
  double successes = 0;
  double observed = 0;
  double expected = 0;
  for (const auto& [stratum, table] : *tables) {
    const auto& [reference, other] = table;
    const Urn& urn = urns.emplace_back(
        Urn{{{0, reference[0] + other[0]}, {1, reference[1] + other[1]}}, other[0] + other[1]});
    count.times_choose(urn.size(), *urn.drawn);
    successes += urn.balls[1].copies;
    observed += other[1];
    expected += urn.balls[1].copies * *urn.drawn / urn.size();
  }
  if (count.value == 1) return std::nullopt;

  const double a = arms[0].sample.design.size();
  const double b = arms[1].sample.design.size();
  const WideHypergeometric wide(urns);
  const bool is_wide = wide.is_accurate();
  // Random arrangements would need a row for each observation.
  constexpr double kMostToArrange = 1e7;
  if (urns.size() > 1 && !is_wide && a + b <= kMostToArrange &&
      !goes_exact(count, lattice_nanoseconds(urns), run)) {
    return std::nullopt;
  }
  const bool is_plain = urns.size() == 1 && hypothesis.stat != TestStat::rank;
  const bool studentized = is_plain && hypothesis.stat == TestStat::studentized;
  const bool uses_logs = is_plain && hypothesis.is_ratio() && observed > 0 && observed < successes;
  const auto statistic = [&](double others) {
    if (hypothesis.stat == TestStat::rank) return (others - expected) * (a + b) / 2;
    const double p = (successes - others) / a;
    const double q = others / b;
    const double distance = uses_logs ? std::log(q / p) : (others - expected) * (1 / a + 1 / b);
    if (!studentized || std::isinf(distance)) return distance;
    return studentize(distance,
                      std::sqrt((1 - p) * (uses_logs ? 1 / p : p) / (a - 1) +
                                (1 - q) * (uses_logs ? 1 / q : q) / (b - 1)),
                      1e-15);
  };
  const double value = statistic(observed);
  const double tolerance = 1e-15 + (std::isfinite(value) ? 1e-11 * std::abs(value) : 0);
  const Lattice lattice = is_wide ? wide.outline() : sum_lattice(urns, run.workers.progress());
  TestOutcome outcome = lattice_outcome(lattice, {value, -value, tolerance}, count, statistic);
  if (is_wide) {
    outcome.p = PValues::exact(wide.tails(observed));
    outcome.method = "expansion";
    outcome.exact = false;
  } else {
    const Tails tails = {.either = no_more_probable(lattice, observed), .all = 1};
    outcome.p.absolute = PValues::exact(tails, count.value).absolute;
  }
  run.workers.note_shortcut("the exact test");
  outcome.rule = TestOutcome::Rule::probability;
  outcome.statistic = value;
  outcome.statistic_name = hypothesis.stat == TestStat::rank
                               ? "centred rank sum"
                               : contrast_name(studentized, uses_logs, true);
  return outcome;
}

}  // namespace restrap
