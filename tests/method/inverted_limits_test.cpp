#include "inference/inverted_limits.hpp"

#include <algorithm>

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"

namespace restrap::testing {
namespace {

// If each arrangement turns extreme at a shift of its own, the ends are order statistics of those.
TEST(InvertedLimits, FindEachEndToAnEighthOfItsErrorInFewTests) {
  size_t tests = 0;
  size_t ends = 0;
  for (Numbers turns : {normal(9999, 1), normal(9999, 2), exponential(9999, 3), uniform(9999, 4)}) {
    std::ranges::sort(turns);
    const auto test = [&](double shift) {
      ++tests;
      const double below = std::ranges::upper_bound(turns, shift) - turns.begin();
      PValues p{};
      p.greater = (below + 1) / 10'000;
      p.less = (10'000 - below) / 10'000;
      p.resamples = 9999;
      return p;
    };
    const Limits limits = inverted_limits(test, mean_of(turns), sd_of(turns));
    for (const auto& [p, rank] : {std::pair(0.025, 249), {0.975, 9749}}) {
      const Limit end = limits(p);
      EXPECT_NEAR(end.value, turns[rank], end.error / 8);
      ++ends;
    }
  }
  EXPECT_LT(tests, 10 * ends);  // bisection takes 12
}

}  // namespace
}  // namespace restrap::testing
