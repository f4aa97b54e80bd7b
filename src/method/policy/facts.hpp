#pragma once

#include <functional>
#include <optional>
#include <string>

#include "method/permutation/hypotheses.hpp"
#include "statistic/traits.hpp"

// All that the policy may know of one result. None of it depends on the number of resamples.
namespace restrap {

enum class GroupLayout : uint8_t {
  one,
  independent,
  paired,
  joint,  ///< some clusters have rows in both groups, so the two are resampled together
};

/// How the data came to be.
struct DesignFacts {
  GroupLayout grouping = GroupLayout::one;
  bool has_strata = false;
  bool is_reweighted = false;  ///< to the same shares of the strata
  bool has_clusters = false;
  bool has_counts = false;
  bool has_blocks = false;
  bool blocks_were_found = false;  ///< and not stated
  bool is_subsampled = false;
  bool is_bayesian = false;
  bool is_partitioned = false;
  bool has_only_sums = false;  ///< of its partitions, and no rows
  double observations = kInfinity;
  double fewest_units = kInfinity;  ///< in a group
  double most_units = kInfinity;
  double arrangements = kInfinity;
  bool is_mirrored = false;  ///< each arrangement has an opposite
};

/// What the first resamples are like.
struct Resampling {
  bool is_often_flat = false;  ///< with no spread, and so an infinite t
  bool is_often_infinite = false;
  bool takes_few_values = false;
};

/// What the data shows.
struct Findings {
  bool is_binary = false;   ///< every value is 0 or 1
  bool is_extreme = false;  ///< a quantile has too few values beyond it
  bool is_end_point = false;
  bool has_heavy_tail = false;
  bool reference_may_be_zero = false;
  bool keeps_sign = false;  ///< in every resample of every group
  bool is_at_bound =
      false;  ///< the estimate, or a group's, is at an end of its range or cannot move
  bool has_few_mistakes = false;  ///< in ranking two classes
  bool is_of_sums = false;
  bool has_products = false;  ///< among those sums
  bool has_costly_errors = false;
  double fewest_apart = kInfinity;  ///< values in a group other than its commonest
  /// This draws resamples, so only the rows that need it call it.
  std::function<Resampling()> resampling{};
};

enum class OneSampleMethod : uint8_t { bootstrap, signs, permute };

/// What the user asked of a test.
struct TestWishes {
  std::optional<Sides> sides{};
  std::optional<TestStat> stat{};
  Exactness exactness = Exactness::if_cheap;
  std::optional<OneSampleMethod> method{};
  /// The first option given that only a permutation or bootstrap test can honour; empty if none.
  std::string stated{};
};

/// All that the user asked for.
struct Wishes : TestWishes {
  Effect effect = Effect::difference;  ///< never a percentage, which is a ratio in other units
  Confidence confidence{};
  bool names_interval = false;  ///< the first is not auto
  bool asks_for_inversion = false;
  bool null_is_no_effect = true;

  void add(const TestWishes& of_test) { TestWishes::operator=(of_test); }
};

struct Facts {
  Traits traits;
  DesignFacts design{};
  Findings findings{};
  Wishes wishes{};
};

/// The same for the coefficients of a regression.
struct ModelFacts {
  double observations;
  double coefficients;
  bool has_classes = false;
  std::function<bool()> is_designed{};  ///< each feature has a few levels
  bool has_strata = false;
  bool has_clusters = false;
  bool has_blocks = false;
  bool asks_for_bca = false;
  bool is_bayesian = false;
};

/// And for the interval of one coefficient, from pairs or residuals.
struct CoefficientFacts {
  bool is_bayesian;
  bool is_two_sided;
  bool is_unbounded;  ///< under bootstrap-t
};

}  // namespace restrap
