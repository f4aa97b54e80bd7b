#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd/arithmetic.hpp"
#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "base/simd/weighted_sums.hpp"
#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"

namespace restrap::testing {
namespace {

std::vector<LaneCounts> counts_below(size_t limit, size_t rows) {
  const Numbers drawn = integers(rows * kLanes, limit, rows);
  std::vector<LaneCounts> counts(rows);
  for (size_t i = 0; i < drawn.size(); ++i) {
    counts[i / kLanes][i % kLanes] = static_cast<uint8_t>(drawn[i]);
  }
  return counts;
}

void expect_weighted_sums(const std::vector<LaneCounts>& counts, size_t width) {
  constexpr size_t kFirstRow = 3;
  const Numbers x = normal(counts.size() + kFirstRow, 1);
  const Numbers y = lognormal(x.size(), 2);
  std::vector<Summand> summands = {{x.data()}, {}, {x.data(), y.data()}, {y.data()}};
  summands.resize(width, {x.data(), x.data(), y.data()});
  Numbers expected(width * kLanes, 0.5);
  for (size_t k = 0; k < width; ++k) {
    for (size_t row = 0; row < counts.size(); ++row) {
      double product = 1;
      for (const double* column : summands[k]) product *= column[kFirstRow + row];
      for (size_t lane = 0; lane < kLanes; ++lane) {
        expected[k * kLanes + lane] += counts[row][lane] * product;
      }
    }
  }
  const auto sums = [&] {
    std::vector<LaneValues> lanes(width);
    for (LaneValues& each : lanes) each.fill(0.5);
    add_weighted_sums(counts, kFirstRow, summands, lanes);
    Numbers flat;
    for (const LaneValues& each : lanes) flat.insert(flat.end(), each.begin(), each.end());
    return flat;
  };
  const Numbers best = sums();
  on_each_target([&] { EXPECT_TRUE(all_near(sums(), expected, 1e-13)); });
  on_each_target([&] { EXPECT_EQ(sums(), best); }, Targets::fused);
}

TEST(KernelSums, WeightedSumsMatchALoopForEveryNumberOfFeatures) {
  for (const size_t width : {1, 2, 3, 4, 5, 6, 11}) {
    for (const size_t rows : {1, 256, 300}) expect_weighted_sums(counts_below(16, rows), width);
  }
}

TEST(KernelSums, WeightedSumsTakeCountsOfSixteenAndMore) {
  expect_weighted_sums(counts_below(256, 300), 6);
  for (const size_t lane : {0, 21, 63}) {
    std::vector<LaneCounts> counts = counts_below(4, 600);
    counts[300][lane] = 16;
    expect_weighted_sums(counts, 2);
  }
}

TEST(KernelSums, ReductionsMatchALoopAtEveryLength) {
  for (size_t n = 0; n < 50; ++n) {
    const Numbers x = lognormal(n, n);
    const Numbers w = integers(n, 5, n + 100);
    Numbers expected(11);
    for (size_t i = 0; i < n; ++i) {
      expected[0] += x[i];
      expected[1] += x[i] * w[i];
      expected[2] = std::max(expected[2], std::abs(x[i] - 2));
      for (int k = 0; k < 4; ++k) {
        expected[3 + k] += std::pow((x[i] - 2) / 4, k + 1);
        expected[7 + k] += w[i] * std::pow((x[i] - 2) / 4, k + 1);
      }
    }
    const auto reduced = [&] {
      Numbers all = {total(x), dot(x, w), largest_distance(x, 2)};
      for (const double sum : power_sums(x, {}, 2, 0.25)) all.push_back(sum);
      for (const double sum : power_sums(x, w, 2, 0.25)) all.push_back(sum);
      return all;
    };
    const Numbers best = reduced();
    on_each_target([&] { EXPECT_TRUE(all_near(reduced(), expected, 1e-14)) << n; });
    on_each_target([&] { EXPECT_EQ(reduced(), best); }, Targets::fused);
  }
}

TEST(KernelSums, OneValueThatIsNotFiniteIsFoundAnywhere) {
  on_each_target([] {
    Numbers values(35, 1.7e308);
    EXPECT_TRUE(all_finite(values));
    for (double& value : values) {
      for (const double bad : {kNaN, kInfinity, -kInfinity}) {
        value = bad;
        EXPECT_FALSE(all_finite(values));
      }
      value = 1;
    }
  });
}

TEST(KernelArithmetic, EachOperationGivesItsValueOrNaN) {
  const Numbers a = {4, -2, 3, 0, kNaN, 1};
  const Numbers b = {2, 0, 3, 0, 0, kNaN};
  const std::vector<std::pair<Op, Numbers>> cases = {
      {Op::add, {6, -2, 6, 0, kNaN, kNaN}},
      {Op::subtract, {2, -2, 0, 0, kNaN, kNaN}},
      {Op::multiply, {8, 0, 9, 0, kNaN, kNaN}},
      {Op::divide, {2, kNaN, 1, kNaN, kNaN, kNaN}},
      {Op::power, {16, 1, 27, 1, kNaN, kNaN}},
      {Op::less, {0, 1, 0, 0, kNaN, kNaN}},
      {Op::less_equal, {0, 1, 1, 1, kNaN, kNaN}},
      {Op::equal, {0, 0, 1, 1, kNaN, kNaN}},
      {Op::not_equal, {1, 1, 0, 0, kNaN, kNaN}},
      {Op::excess, {2, 0, 0, 0, kNaN, kNaN}},
      {Op::negate, {-4, 2, -3, 0, kNaN, -1}},
      {Op::log, {std::log(4), kNaN, std::log(3), -kInfinity, kNaN, 0}},
      {Op::exp, {std::exp(4), std::exp(-2), std::exp(3), 1, kNaN, std::exp(1)}},
      {Op::sqrt, {2, kNaN, std::sqrt(3), 0, kNaN, 1}},
      {Op::abs, {4, 2, 3, 0, kNaN, 1}},
      {Op::within_one, {1, -1, 1, 0, kNaN, 1}}};
  // Long enough for whole vectors and a remainder.
  const auto tiled = [](const Numbers& values) {
    Numbers all(43);
    for (size_t i = 0; i < all.size(); ++i) all[i] = values[i % values.size()];
    return all;
  };
  on_each_target([&] {
    for (const auto& [op, expected] : cases) {
      Numbers out = tiled(a);
      apply(op, tiled(a).data(), tiled(b).data(), out.data(), out.size());
      EXPECT_TRUE(all_near(out, tiled(expected), 1e-15)) << static_cast<int>(op);
    }
    Numbers sides = tiled({1});
    add_sides(tiled({-1, 2, 3}), 2, sides);
    EXPECT_EQ(sides, tiled({0, 1, 2}));
  });
}

TEST(KernelArithmetic, TheCovarianceOfSumsIsZeroWhereOnlyRoundingIsLeft) {
  on_each_target([] {
    LaneValues sums{};
    LaneValues squares{};
    LaneValues covariance{};
    for (const double value : {1.0, 2.0, 6.0}) {
      sums[9] += value;
      squares[9] += value * value;
      sums[63] += 0.1;
      squares[63] += 0.1 * 0.1;
    }
    add_covariance_of_sums(sums, sums, squares, 3, covariance);
    EXPECT_DOUBLE_EQ(covariance[9], 3 * 7);
    EXPECT_EQ(covariance[63], 0);
  });
}

TEST(KernelSort, MatchesAStableSortWithTiesZerosAndInfinities) {
  for (const size_t n : {0, 1, 2, 31, 1000}) {
    Numbers values = affine(integers(n, 20, n), 0.5, -5);
    values.insert(values.end(), std::min<size_t>(n, 3), kInfinity);
    if (n > 2) values.insert(values.end(), {-0.0, -kInfinity, 5e-324, -1e308});
    std::vector<Row> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Row a, Row b) { return values[a] < values[b]; });
    on_each_target([&] {
      EXPECT_EQ(sorting_order(values), order);
      Numbers sorted = values;
      sort_values(sorted);
      for (size_t i = 0; i < order.size(); ++i) {
        ASSERT_EQ(sorted[i], values[order[i]]);
        ASSERT_EQ(std::signbit(sorted[i]), sorted[i] < 0);
      }
    });
  }
}

}  // namespace
}  // namespace restrap::testing
