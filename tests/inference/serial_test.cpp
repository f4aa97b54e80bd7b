#include "inference/serial.hpp"

#include <cmath>
#include <random>

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"
#include "inference/heavy_tail.hpp"

namespace restrap::testing {
namespace {

Numbers about_its_mean(const Numbers& series) { return affine(series, 1, -mean_of(series)); }

// An AR(1) series that a few lines of Python can make too.
Numbers portable_series(size_t n, double phi) {
  std::minstd_rand engine(123456789);
  Numbers series(n);
  double last = 0;
  for (double& value : series) value = last = phi * last + engine() / 2147483647.0 - 0.5;
  return about_its_mean(series);
}

// arch ends its window at twice the first negligible lag, and the paper at twice the lag before.
// With that one line changed, it gives `as_in_paper`.
TEST(SerialBlockLength, MatchesArch) {
  struct Case {
    size_t n;
    double phi, arch, as_in_paper;
  };
  for (const Case& known : {Case{2000, 0.8, 24.7714, 26.99375382646},
                            {500, 0.5, 7.7183, 7.028429988703},
                            {10'000, 0.95, 105.7175, 107.7280811710},
                            {300, 0.7, 11.8566, 10.51935129423},
                            {1000, 0, 2.28195, 2.281954808799}}) {
    const Numbers series = portable_series(known.n, known.phi);
    const double length = optimal_block_length(series, Blocks::Kind::stationary);
    EXPECT_TRUE(near(length, known.as_in_paper));
    EXPECT_TRUE(near(length, known.arch, 0.12));
    EXPECT_TRUE(
        near(optimal_block_length(series, Blocks::Kind::circular), length * std::cbrt(1.5)));
  }
}

TEST(SerialBlockLength, ApproachesTheTheoryForALongSeries) {
  const double theory = std::cbrt(std::pow(2 * 0.7 / (1 - 0.7 * 0.7), 2) * 100'000);
  const Numbers series = about_its_mean(autoregressive(100'000, 0.7, 1));
  EXPECT_TRUE(near(optimal_block_length(series, Blocks::Kind::stationary), theory, 0.1));
  EXPECT_EQ(optimal_block_length(Numbers(50), Blocks::Kind::stationary), 1);
}

TEST(SerialDependence, TellsFadingFromLasting) {
  const Numbers noise = normal(2000, 1);
  EXPECT_EQ(find_dependence(about_its_mean(noise)), Dependence::none);
  EXPECT_EQ(find_dependence(about_its_mean(autoregressive(2000, -0.6, 1))), Dependence::none);
  EXPECT_EQ(find_dependence(about_its_mean(autoregressive(2000, 0.8, 1))), Dependence::fading);
  const Numbers drift = affine(sequence(2000), 1e-3, 0);
  EXPECT_EQ(find_dependence(about_its_mean(plus(noise, drift))), Dependence::lasting);
}

TEST(HeavyTailShape, IsOneOverTheParetoIndex) {
  for (const double index : {0.8, 1.5}) {
    const auto tail = find_heavy_tail(pareto(50'000, index, 1), 1);
    ASSERT_TRUE(tail);
    EXPECT_NEAR(tail->shape, 1 / index, 3 * tail->error);
  }
  EXPECT_TRUE(find_heavy_tail(affine(pareto(2000, 1.2, 1), -1, 0), -1));
  EXPECT_FALSE(find_heavy_tail(pareto(50'000, 4, 1), 1));
  EXPECT_FALSE(find_heavy_tail(lognormal(50'000, 1), 1));
  EXPECT_FALSE(find_heavy_tail(integers(50'000, 5, 1), 2));
}

}  // namespace
}  // namespace restrap::testing
