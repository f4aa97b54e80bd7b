#include <algorithm>
#include <array>
#include <cmath>

#include "base/random/probability.hpp"
#include "base/simd/sort.hpp"
#include "inference/sum_distribution.hpp"

namespace restrap {
namespace {

constexpr double kMostSums = 1.5e8;
constexpr size_t kMostScores = 100'000;

// An urn with a score for each ball. A coin's toss draws one of the score and 0.
struct Choice {
  std::vector<double> scores;
  size_t drawn;
};

std::vector<Choice> choices_of(std::span<const Urn> urns) {
  std::vector<Choice> choices;
  for (const Urn& urn : urns) {
    if (urn.drawn) choices.push_back({{}, static_cast<size_t>(*urn.drawn)});
    for (const auto [score, copies] : urn.balls) {
      const auto count = static_cast<size_t>(copies);
      if (urn.drawn) choices.back().scores.insert(choices.back().scores.end(), count, score);
      if (!urn.drawn) choices.insert(choices.end(), count, {{0, score}, 1});
    }
  }
  return choices;
}

double choose(size_t n, size_t k) {
  return k > n ? 0 : std::exp(log_choose(static_cast<double>(n), static_cast<double>(k)));
}

// The first half has the choices before `choice`, and `scores` scores of that one.
struct Cut {
  size_t choice = 0;
  size_t scores = 0;
  double sums = kInfinity;
};

Cut best_cut(std::span<const Choice> choices) {
  double after = 1;
  for (const Choice& choice : choices) after *= choose(choice.scores.size(), choice.drawn);
  Cut best;
  if (after > square(kMostSums)) return best;
  double before = 1;
  for (size_t index = 0; index < choices.size(); ++index) {
    const auto& [scores, drawn] = choices[index];
    after /= choose(scores.size(), drawn);
    for (size_t cut = 0; cut <= scores.size(); cut += 1 + scores.size() / 64) {
      double sums = 0;
      for (size_t k = 0; k <= std::min(drawn, cut); ++k) {
        if (drawn - k > scores.size() - cut) continue;
        sums += before * choose(cut, k) + after * choose(scores.size() - cut, drawn - k);
      }
      if (sums < best.sums) best = {index, cut, sums};
    }
    before *= choose(scores.size(), drawn);
  }
  return best;
}

// Entry k is every start plus k of the scores, for k from `fewest` to `most`.
std::vector<std::vector<double>> subset_sums(std::vector<double> starts,
                                             std::span<const double> scores, size_t fewest,
                                             size_t most, Progress& progress) {
  std::vector<std::vector<double>> sums(most + 1);
  for (size_t k = std::max<size_t>(fewest, 1); k <= most; ++k) {
    sums[k].reserve(starts.size() * std::llround(choose(scores.size(), k)) + 2);
  }
  sums[0] = std::move(starts);
  for (size_t seen = 1; seen <= scores.size(); ++seen) {
    for (size_t k = std::min(seen, most); k > 0 && k + scores.size() - seen >= fewest; --k) {
      progress.poll();
      const size_t had = sums[k].size();
      sums[k].insert(sums[k].end(), sums[k - 1].begin(), sums[k - 1].end());
      for (double& sum : std::span(sums[k]).subspan(had)) sum += scores[seen - 1];
    }
  }
  return sums;
}

std::vector<double> all_sums(std::span<const Choice> choices, Progress& progress) {
  std::vector<double> sums = {0};
  for (const auto& [scores, drawn] : choices) {
    sums = std::move(subset_sums(std::move(sums), scores, drawn, drawn, progress)[drawn]);
  }
  return sums;
}

// How many pairs have a + b at most each bound. The walks along the staircases are independent,
// which hides the wait for each step's loads.
std::array<double, 3> pairs_at_most(std::vector<double>& a, std::vector<double>& b,
                                    const std::array<double, 3>& bounds) {
  const size_t steps = a.size() + b.size();
  a.push_back(kInfinity);
  b.push_back(-kInfinity);
  sort_values(a);
  sort_values(b);
  std::array<size_t, 3> next_a{};
  std::array<size_t, 3> fitting_b;
  fitting_b.fill(b.size() - 1);
  std::array<uint64_t, 3> pairs{};
  for (size_t step = 0; step < steps; ++step) {
    for (size_t walk = 0; walk < bounds.size(); ++walk) {
      const uint64_t fits = a[next_a[walk]] + b[fitting_b[walk]] <= bounds[walk] ? 1 : 0;
      pairs[walk] += (0 - fits) & fitting_b[walk];
      next_a[walk] += fits;
      fitting_b[walk] -= 1 - fits;
    }
  }
  return {static_cast<double>(pairs[0]), static_cast<double>(pairs[1]),
          static_cast<double>(pairs[2])};
}

}  // namespace

double meeting_nanoseconds(std::span<const Urn> urns) {
  double scores = 0;
  for (const Urn& urn : urns) scores += urn.size();
  if (scores > kMostScores) return kInfinity;
  const double sums = best_cut(choices_of(urns)).sums;
  return sums > kMostSums ? kInfinity : 20 * sums;
}

Tails meet_in_the_middle(std::span<const Urn> urns, const Observed& observed, Progress& progress) {
  const std::vector<Choice> all = choices_of(urns);
  const std::span choices(all);
  const Cut cut = best_cut(choices);
  const std::span scores(choices[cut.choice].scores);
  const size_t drawn = choices[cut.choice].drawn;
  const size_t most = std::min(drawn, cut.scores);
  const size_t fewest = drawn - std::min(drawn, scores.size() - cut.scores);
  auto first = subset_sums(all_sums(choices.first(cut.choice), progress), scores.first(cut.scores),
                           fewest, most, progress);
  auto second = subset_sums(all_sums(choices.subspan(cut.choice + 1), progress),
                            scores.subspan(cut.scores), drawn - most, drawn - fewest, progress);

  const auto just_below = [](double x) { return std::nextafter(x, -kInfinity); };
  const bool is_high = observed.value > observed.mirror;
  const std::array bounds = {observed.value + observed.tolerance,
                             just_below(observed.value - observed.tolerance),
                             is_high ? observed.lower() : just_below(observed.upper())};
  Tails tails;
  for (size_t k = fewest; k <= most; ++k) {
    progress.poll();
    std::vector<double> a = std::move(first[k]);
    std::vector<double> b = std::move(second[drawn - k]);
    const auto pairs = static_cast<double>(a.size() * b.size());
    const auto [at_most, below, mirrored] = pairs_at_most(a, b, bounds);
    const double either = is_high ? (pairs - below) + mirrored : at_most + (pairs - mirrored);
    tails.add({at_most, pairs - below, std::min(either, pairs), pairs});
  }
  return tails;
}

}  // namespace restrap
