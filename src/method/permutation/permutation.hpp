#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/visit.hpp"
#include "inference/sum_distribution.hpp"

namespace restrap {

enum class TestStat : uint8_t { studentized, raw, rank };
enum class Exactness : uint8_t { if_cheap, always, never };

/// A statistic for each lane of a batch, with 0 as its null value. Each thread calls its own copy.
using BatchStatistic = std::function<void(Arrangements&, LaneValues&)>;

/// A permutation test, ready to run.
struct Permutation {
  std::string statistic_name;
  PermutationScheme permutations;
  BatchStatistic statistic;
  double nanoseconds = 0;  ///< a rough cost of the statistic for one arrangement
  double rounding = 0;     ///< how far the data's own rounding may move it
  /// Set if the statistic reads nothing but these sums, which the GPU can then supply.
  GroupSummands summed{};

  /// Set if the statistic is the sum of the scores that have label 1, less `expected`.
  Values scores{};
  double expected = 0;
  /// The statistic that is reported, if that is another with the same order.
  std::function<double(double)> reported{};
  /// The value as far from the null on the other side, if that is not the negative.
  std::function<double(double)> mirror{};
};

/// A test of the sum of the scores that have label 1.
Permutation sum_permutation(std::string name, PermutationScheme permutations, Values scores,
                            double rounding);

inline constexpr size_t kPictureSize = 10'000;

struct TestRun {
  Key key;
  size_t resamples;
  Exactness exactness;
  const Workers& workers;
  /// What an exact answer may cost by default, as judged from the problem's size.
  double seconds = 1;
  /// How many values of the null distribution to keep, unless it has fewer or fewer are drawn.
  size_t kept = kPictureSize;
};

struct TestOutcome {
  std::string method;
  std::string statistic_name;
  double statistic = kNaN;
  PValues p{};
  bool exact = false;
  std::optional<Count> arrangements{};
  double undefined = 0;  ///< arrangements with no value, which are left out
  bool is_most_extreme = false;
  std::vector<double> null_sample{};  ///< for a picture of the null distribution
  /// The two-sided rule, if it is not by absolute value. One by probability can still be doubled.
  enum class Rule : uint8_t { absolute, doubled, probability } rule = Rule::absolute;

  /// Makes it the outcome for the statistic's negative.
  void turn();
};

TestOutcome run_permutation(const Permutation& test, const TestRun& run);

/// Whether that would count every arrangement.
bool is_run_exactly(const Permutation& test, const TestRun& run);

/// The p-values of `count` statistics, in place of the test's own, on the same arrangements.
std::vector<PValues> run_together(const Permutation& test, const BatchStatistics& statistics,
                                  size_t count, const TestRun& run);

/// The outcome from a statistic's whole distribution. `statistic` rises with the lattice's sum.
TestOutcome lattice_outcome(const Lattice& lattice, const Observed& observed, const Count& count,
                            const std::function<double(double)>& statistic);

void check_movable(const PermutationScheme& permutations, const Count& count);

/// The arrangements that a test counts: all of them, or some drawn at random.
struct Arranged {
  std::optional<Key> key;  ///< empty for all
  uint64_t count;

  /// All of them if that is affordable at this cost. Refuses an exact test where it is hopeless.
  static Arranged within_budget(const Count& all, double nanoseconds, const TestRun& run);

  bool is_exact() const { return !key; }
  PValues p_values(const Tails& tails) const {
    return key ? PValues::sampled(tails) : PValues::exact(tails);
  }
};

/// Whether that would take all of them.
bool goes_exact(const Count& count, double nanoseconds, const TestRun& run);

/// Westfall and Young's (1993) step-down. Hypotheses come from the strongest to the weakest, each
/// with the p-value of the largest statistic among itself and those that follow.
class StepDown {
 public:
  double adjusted(double p_of_largest) { return so_far_ = std::max(so_far_, p_of_largest); }
  bool is_finished() const { return so_far_ >= 1; }

 private:
  double so_far_ = 0;
};

}  // namespace restrap
