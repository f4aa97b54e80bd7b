#include "base/simd/sort.hpp"

#include <algorithm>
#include <numeric>

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"

namespace restrap::testing {
namespace {

TEST(KernelSort, OrdersRowsThatDifferOnlyInTheirLastBits) {
  const Numbers close = affine(integers(3000, 900, 1), kEpsilon, 1);
  for (const Numbers& values : {close, affine(close, -1, 0), normal(3000, 2), sequence(9),
                                Numbers{0.0, -1e-320, -0.0, kInfinity, 0.0, -kInfinity}}) {
    std::vector<Row> expected(values.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](Row row) { return values[row]; });
    EXPECT_EQ(sorting_order(values), expected);
  }
}

}  // namespace
}  // namespace restrap::testing
