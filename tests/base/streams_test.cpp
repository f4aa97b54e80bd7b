#include <cmath>
#include <set>

#include "base/random/probability.hpp"
#include "base/random/variates.hpp"
#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"

namespace restrap::testing {
namespace {

Numbers draws_of(const std::function<double(Generator&)>& draw) {
  Generator random(Key(1), Purpose::simulation, 0);
  Numbers values(20'000);
  for (double& value : values) value = draw(random);
  return values;
}

// numpy.random.Philox gives the same block for a key and a counter of 0.
TEST(RandomStreams, AKeyIsPhilox) {
  const std::array<uint64_t, 4> expected = {0x16554d9eca36314c, 0xdb20fe9d672d0fdc,
                                            0xd7e772cee186176b, 0x7e68b68aec7ba23b};
  EXPECT_EQ(Key(0).bits(Purpose::child_key, 0), expected);
}

TEST(RandomStreams, EveryCoordinateGivesAnotherStream) {
  std::set<uint64_t> firsts;
  each_sequence(5, 3, [&](const Picks& at) {
    const Key key = at[1] == 0 ? Key(at[0]) : Key(at[0]).child(at[1] - 1);
    Streams streams(key, static_cast<Purpose>(at[2]), at[3], at[4]);
    for (size_t stream = 0; stream < Streams::kCount; ++stream) firsts.insert(streams.next(stream));
  });
  EXPECT_EQ(firsts.size(), 243 * Streams::kCount);
}

TEST(RandomStreams, UniformsAreNeverZeroOrOne) {
  EXPECT_GT(unit_interval(0), 0);
  EXPECT_LT(unit_interval(UINT64_MAX), 1);
  EXPECT_TRUE(same_distribution(draws_of(&Generator::uniform), uniform(20'000, 1)));
}

TEST(RandomVariates, FollowTheirDistributions) {
  EXPECT_TRUE(same_distribution(draws_of(draw_normal), normal(20'000, 1)));
  Numbers sums(20'000);
  for (int shape = 1; shape <= 3; ++shape) {
    sums = plus(sums, exponential(sums.size(), shape));
    EXPECT_TRUE(same_distribution(draws_of(GammaSampler(shape)), sums)) << shape;
  }
  EXPECT_TRUE(has_moments(draws_of(GammaSampler(1e12)), 1e12, 1e12));
  const auto binomials = [](int64_t trials, double p) {
    return draws_of([=](Generator& random) { return 1.0 * draw_binomial(random, trials, p); });
  };
  for (const auto& [trials, p] : {std::pair(7, 0.3), {500, 0.9}, {20'000, 1e-4}}) {
    EXPECT_TRUE(follows(binomials(trials, p), sequence(trials + 1), binomial_chances(trials, p)));
  }
  EXPECT_TRUE(has_moments(binomials(1'000'000'000'000, 0.25), 2.5e11, 1.875e11));
}

TEST(RandomProbability, MatchesScipy) {
  EXPECT_TRUE(near(normal_quantile(0.975), 1.959963984540054, 1e-14));
  EXPECT_TRUE(near(normal_cdf(-1.959963984540054), 0.025, 1e-14));
  EXPECT_EQ(normal_quantile(0), -HUGE_VAL);
  EXPECT_TRUE(near(student_quantile(0.975, 12), 2.17881283, 1e-8));
  EXPECT_TRUE(near(student_cdf(4.30265273, 2), 0.975));
  EXPECT_TRUE(near(beta_cdf(0.3, 2.5, 7), 0.6412224629717214, 1e-13));
  EXPECT_TRUE(near(beta_quantile(0.6412224629717214, 2.5, 7), 0.3, 1e-13));
  EXPECT_TRUE(near(binomial_cdf(3, 10, 0.4), 0.3822806016, 1e-13));
  EXPECT_TRUE(near(binomial_chance(3, 10, 0.4), binomial_chances(10, 0.4)[3], 1e-13));
}

}  // namespace
}  // namespace restrap::testing
