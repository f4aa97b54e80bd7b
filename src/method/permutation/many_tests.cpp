#include "method/permutation/many_tests.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "engine/feature_counts.hpp"
#include "method/permutation/scores.hpp"

namespace restrap {
namespace {

using State = FeatureOutcome::State;

// Ranks, centres and scales one feature in place. Returns whether it varies.
bool standardise(const ManyTests& tests, std::span<double> values, std::vector<double>& present) {
  const bool flips = tests.permutations.flips;
  const auto each_present = [&](auto change) {
    size_t next = 0;
    for (double& value : values) {
      if (!std::isnan(value)) change(value, next++);
    }
  };
  present.clear();
  each_present([&](double value, size_t) { present.push_back(value); });
  Scores scores = typed_scores(present);
  if (tests.by_rank)
    scores.values = flips ? doubled_signed_ranks(scores) : doubled_ranks(scores.values);
  each_present([&](double& value, size_t i) { value = scores.values[i]; });
  centre_within(tests.permutations.strata, values);
  each_present([&](double value, size_t i) { present[i] = value; });
  const double length = std::sqrt(dot(present, present));
  const double scale = length > 0 ? 1 / length : 0;
  for (double& value : values) value *= scale;
  return length > 0 || present.empty();
}

void describe(const PermutationScheme& units, std::span<const double> values,
              FeatureOutcome& outcome) {
  double lowest = kInfinity;
  double highest = -kInfinity;
  double rise = 0;
  for (uint32_t group = units.flips ? 1 : 0; group < units.groups; ++group) {
    double sum = 0;
    size_t count = 0;
    for (size_t unit = 0; unit < values.size(); ++unit) {
      if (units.labels[unit] != group || std::isnan(values[unit])) continue;
      sum += values[unit];
      ++count;
    }
    const double mean = sum / static_cast<double>(count);
    lowest = std::min(lowest, mean);
    highest = std::max(highest, mean);
    rise = mean - rise;
    outcome.size += count;
  }
  outcome.effect = units.groups == 2 ? rise : highest - lowest;
}

class Runner {
 public:
  Runner(const ManyTests& tests, const TestRun& run)
      : tests_(tests),
        run_(run),
        matrix_(tests.features, tests.permutations.labels.size()),
        outcomes_(tests.features),
        tails_(tests.features),
        keys_(tests.features),
        direction_(tests.alternative == Alternative::two_sided
                       ? 0
                       : (tests.alternative == Alternative::less ? -1 : 1)) {}

  std::vector<FeatureOutcome> run() {
    observe();
    const Count count = tests_.permutations.arrangements();
    check_movable(tests_.permutations, count);
    const auto first = Arranged::within_budget(count, count.value * nanoseconds(), run_);
    set_maxt(add_counts(first), first);
    uint64_t resamples = first.count;
    // Going on only with features whose p is below a bound that no later stage exceeds keeps
    // P(p <= x) <= x, since stopping early gives a p above that bound.
    for (uint64_t stage = 0;
         !first.is_exact() && resamples < tests_.most_resamples && keep_those_near_floor();
         ++stage) {
      const uint64_t target = std::min<uint64_t>(10 * resamples, tests_.most_resamples);
      if (count.value <= static_cast<double>(target) && run_.exactness != Exactness::never) {
        for (const Row feature : held_) tails_[feature] = {};
        add_counts({std::nullopt, static_cast<uint64_t>(count.value)});
        break;
      }
      add_counts({run_.key.child(Branch::refinement).child(stage), target - resamples});
      resamples = target;
    }
    return std::move(outcomes_);
  }

 private:
  double nanoseconds() const {
    const auto units = static_cast<double>(tests_.permutations.labels.size());
    const double passes =
        tests_.permutations.groups > 2 ? 3 * static_cast<double>(tests_.permutations.groups) : 1;
    return 2 * units + static_cast<double>(held_.size()) * passes * (0.3 + 0.006 * units);
  }

  // Finds each feature's statistic, and puts those that have one in rising order of it.
  void observe() {
    const PermutationScheme& permutations = tests_.permutations;
    Arrangements observed(permutations, std::nullopt);
    observed.select_observed();
    FeatureRoute prototype(permutations, tests_.by_rank);
    prototype.append(observed);
    run_.workers.for_each(
        matrix_.tiles(), false,
        [this, route = prototype, values = std::vector<double>(permutations.labels.size()),
         scratch = std::vector<double>()](size_t tile) mutable {
          run_.workers.progress().poll();
          const Range features{tile * kTileWidth,
                               std::min(tests_.features, (tile + 1) * kTileWidth)};
          for (size_t feature = features.begin; feature < features.end; ++feature) {
            tests_.values(feature, values);
            describe(tests_.permutations, values, outcomes_[feature]);
            if (!standardise(tests_, values, scratch)) outcomes_[feature].state = State::constant;
            matrix_.set(feature, values);
          }
          std::copy_n(first_keys(route.keys(matrix_.tile(tile))).begin(), features.size(),
                      &keys_[features.begin]);
        });
    tests_.release();
    std::vector<double> strengths;
    for (Row feature = 0; feature < tests_.features; ++feature) {
      FeatureOutcome& outcome = outcomes_[feature];
      const double key = keys_[feature];
      if (outcome.state == State::tested && std::isnan(key)) outcome.state = State::too_few;
      if (outcome.state != State::tested) continue;
      const double squared =
          1 - std::abs(key) < 1e-13 ? kInfinity : std::abs(key) / (1 - std::abs(key));
      outcome.statistic =
          permutations.groups > 2 ? squared : std::copysign(std::sqrt(squared), key);
      held_.push_back(feature);
      strengths.push_back(turned(key, direction_));
    }
    std::vector<Row> order = sorting_order(strengths);
    for (Row& place : order) place = held_[place];
    held_ = std::move(order);
    matrix_.select(held_);
  }

  // Counts more arrangements for the features held, and brings their p-values up to date.
  std::vector<FeatureCounts> add_counts(const Arranged& arranged) {
    std::vector<Eight> observed(matrix_.tiles());
    for (size_t i = 0; i < held_.size(); ++i)
      observed[i / kTileWidth][i % kTileWidth] = keys_[held_[i]];
    std::vector<FeatureCounts> totals =
        count_features({tests_.permutations, matrix_, observed, tests_.by_rank, direction_,
                        arranged.key, arranged.count, 8 * nanoseconds()},
                       run_.workers);
    for (size_t i = 0; i < held_.size(); ++i) {
      const auto own = [&](auto field) {
        return static_cast<double>((totals[i / kTileWidth].*field)[i % kTileWidth]);
      };
      Tails& tails = tails_[held_[i]];
      tails.add({own(&FeatureCounts::less), own(&FeatureCounts::greater),
                 own(&FeatureCounts::either), own(&FeatureCounts::defined)});
      outcomes_[held_[i]].p = arranged.p_values(tails);
    }
    return totals;
  }

  void set_maxt(std::span<const FeatureCounts> counts, const Arranged& arranged) {
    StepDown steps;
    for (size_t i = held_.size(); i-- > 0;) {
      const auto outdone = static_cast<double>(counts[i / kTileWidth].outdone[i % kTileWidth]);
      const Tails tails{.greater = outdone, .all = static_cast<double>(arranged.count)};
      outcomes_[held_[i]].p_maxt = steps.adjusted(arranged.p_values(tails).greater);
    }
  }

  bool keep_those_near_floor() {
    constexpr double kEnoughHits = 10;
    std::vector<Row> places;
    for (Row place = 0; place < held_.size(); ++place) {
      const PValues& p = outcomes_[held_[place]].p;
      if (p.p(tests_.alternative, tests_.doubled) * (p.resamples + 1) < kEnoughHits + 0.5)
        places.push_back(place);
    }
    matrix_.select(places);
    for (Row& place : places) place = held_[place];
    held_ = std::move(places);
    return !held_.empty();
  }

  const ManyTests& tests_;
  const TestRun& run_;
  FeatureMatrix matrix_;
  std::vector<Row> held_;  // the feature in each place of the matrix
  std::vector<FeatureOutcome> outcomes_;
  std::vector<Tails> tails_;
  std::vector<double> keys_;
  int direction_;
};

}  // namespace

std::vector<FeatureOutcome> run_many_tests(const ManyTests& tests, const TestRun& run) {
  return Runner(tests, run).run();
}

}  // namespace restrap
