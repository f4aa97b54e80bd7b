#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "restrap/record.hpp"

// Each goes inside EXPECT_TRUE. A statistical one fails by chance for one seed in 100,000.
namespace restrap::testing {

using ::testing::AssertionResult;

/// Within `tolerance` times the expected size. Equal infinities match, and so do two NaNs.
AssertionResult near(double actual, double expected, double tolerance = 1e-9);

/// Each within `tolerance` times the largest finite expected size.
AssertionResult all_near(std::span<const double> actual, std::span<const double> expected,
                         double tolerance = 1e-9);

AssertionResult mentions(std::string_view text, const std::vector<std::string>& words);

/// The call throws Error with all these words in its message.
AssertionResult refuses(const std::function<void()>& call, const std::vector<std::string>& words);
#define EXPECT_REFUSED(call, ...) \
  EXPECT_TRUE(::restrap::testing::refuses([&] { call; }, {__VA_ARGS__}))

AssertionResult warns(const Record& record, std::string_view code);

/// Pearson's chi-square test of counts against weights, with the sparse cells pooled.
AssertionResult fits(std::span<const double> counts, std::span<const double> weights);

/// Draws follow a discrete distribution, given as outcomes (NaN and repeats allowed) and their
/// weights. Without weights the outcomes are equally likely. Rounding is forgiven.
AssertionResult follows(std::span<const double> draws, std::span<const double> outcomes,
                        std::span<const double> weights = {});

/// The two-sample Kolmogorov-Smirnov test. Rounding is forgiven.
AssertionResult same_distribution(std::span<const double> a, std::span<const double> b);

/// Draws have this mean and variance, within their own sampling error.
AssertionResult has_moments(std::span<const double> draws, double mean, double variance);

/// Calls `work` once on each instruction set that this build and this processor share, the best
/// first. Those without fused multiply-add, which agree only to rounding, are optional.
enum class Targets { all, fused };
void on_each_target(const std::function<void()>& work, Targets which = Targets::all);

}  // namespace restrap::testing
