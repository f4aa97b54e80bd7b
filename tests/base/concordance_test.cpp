#include "base/simd/concordance.hpp"

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"

namespace restrap::testing {
namespace {

TEST(KernelConcordance, MatchesALoopOverThePairs) {
  constexpr uint32_t kSize = 210;
  std::vector<uint32_t> scratch;
  for (const size_t levels : {1, 2, 15, 16, 17, 256, 5000}) {
    for (const uint32_t run : {1, 7}) {
      const Numbers drawn = integers(kSize, levels, levels);
      std::vector<uint32_t> values(drawn.begin(), drawn.end());
      values[kSize / 2] = levels - 1;
      std::vector<uint32_t> ends;
      int64_t expected = 0;
      for (uint32_t later = 0; later < kSize; ++later) {
        if ((later + 1) % run == 0) ends.push_back(later + 1);
        for (uint32_t earlier = 0; earlier < later / run * run; ++earlier)
          expected += (values[later] > values[earlier]) - (values[later] < values[earlier]);
      }
      on_each_target([&] { EXPECT_EQ(rises_less_falls(values, ends, levels, scratch), expected); });
    }
  }
}

}  // namespace
}  // namespace restrap::testing
