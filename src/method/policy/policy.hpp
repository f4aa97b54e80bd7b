#pragma once

#include <string>
#include <string_view>

#include "method/policy/facts.hpp"

// Every default, as pure functions of the facts.
namespace restrap {

struct IntervalPlan {
  enum class Recipe : uint8_t {
    unbounded,
    student,
    inverted_test,
    permutation_t,
    binomial,
    two_binomials,
    paired_binomials,
    share_of_rows,
    end_point,
    ranks,
    ranks_and_percentile,
    widened_score,
    bca_and_score,
    fisher_z,
    robust_slope,
    log_ratio_t,
    posterior,
    bca,
    expanded_bca,
    expanded_percentile,
    bca_and_percentile,
    beta_weights_t,
    beta_weights_and_jackknife,
    bootstrap_t,
    bootstrap_t_and_percentile,
    bootstrap_t_and_subsamples,
  };

  Recipe recipe;
  std::string_view method;
  std::string_view reason;
  Traits::Scale scale = Traits::Scale::plain;
  Sides sides = Sides::equal_tails;
};

struct TestPlan {
  enum class Recipe : uint8_t { interval, bootstrap, permutation, two_by_two, signs, pairings };

  Recipe recipe;
  std::string_view reason;
  TestStat stat = TestStat::studentized;
  Sides sides = Sides::equal_tails;
  std::string refusal{};  ///< if an option asks for what this test cannot do
};

enum class RegressionMethod : uint8_t { pairs, residual, wild, jackknife };

struct RegressionPlan {
  RegressionMethod method;
  bool has_webb_weights;
  std::string_view reason;
};

IntervalPlan choose_interval(const Facts& facts);
IntervalPlan choose_interval(const CoefficientFacts& facts);
TestPlan choose_test(const Facts& facts);
RegressionPlan choose_regression(const ModelFacts& facts);

/// Whether p and auto's interval come from one method, and so must agree.
bool is_one_inference(const IntervalPlan& interval, const TestPlan& test);

/// Whether permuting two groups would hold its level, whether or not that is the default.
bool may_be_permuted(Facts facts);

}  // namespace restrap
