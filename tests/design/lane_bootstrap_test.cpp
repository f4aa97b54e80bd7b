#include "design/schemes/lane_bootstrap.hpp"

#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"

namespace restrap::testing {
namespace {

// The sizes lie on each side of every change of method: tallied, Poisson, and several chunks.
TEST(SchemeLanes, EachLaneIsAMultinomialOfExactlyNDraws) {
  for (const size_t n : {2, 7, 48, 49, 499, 500, 8192, 8193, 17'000}) {
    const LaneBootstrap bootstrap(n, Key(n));
    LaneBootstrap::Scratch scratch;
    Numbers of_count(n + 1);
    Numbers of_row(n);
    for (size_t batch = 0; batch <= 6000 / n; ++batch) {
      std::vector<size_t> totals(kLanes);
      size_t row = 0;
      bootstrap.draw(batch, scratch, [&](size_t first, std::span<const LaneCounts> counts) {
        EXPECT_EQ(first, row);
        for (const LaneCounts& lanes : counts) {
          size_t* total = totals.data();
          size_t sum = 0;
          for (const uint8_t count : lanes) {
            *total++ += count;
            sum += count;
            ++of_count[count];
          }
          of_row[row++] += sum;
        }
      });
      ASSERT_EQ(totals, std::vector(kLanes, n));
    }
    EXPECT_TRUE(fits(of_count, binomial_chances(n, 1.0 / n))) << n;
    EXPECT_TRUE(fits(of_row, Numbers(n, 1))) << n;
  }
}

}  // namespace
}  // namespace restrap::testing
