#include <algorithm>

#include "base/simd/indices.hpp"
#include "engine/gpu/device/bootstrap_kernels.hpp"
#include "engine/gpu/labels.hpp"
#include "engine/gpu/sums.hpp"
#include "helpers/assertions.hpp"
#include "helpers/bound_formula.hpp"
#include "helpers/test_gpu.hpp"

namespace restrap::testing {
namespace {

constexpr size_t kRoomy = size_t{1} << 28U;

Replicates resampled(const BoundFormula& bound, size_t count, Gpu* gpu) {
  Progress progress;
  return resample(bound.plan(), Key(7), count, true, Workers(2, progress, gpu));
}

// One draw more or less of any row would move a sum of distinct values by far more than this.
void expect_as_on_the_cpu(const char* formula, const Design& design, size_t count, size_t room) {
  const BoundFormula bound(formula, lognormal(design.rows, 1), normal(design.rows, 2), design);
  const auto gpu = test_gpu(room);
  const Replicates there = resampled(bound, count, gpu.get());
  const Replicates here = resampled(bound, count, nullptr);
  EXPECT_TRUE(all_near(there.values, here.values, 1e-12)) << formula << " " << design.rows;
  EXPECT_TRUE(all_near(there.errors, here.errors, 1e-10)) << formula << " " << design.rows;
  EXPECT_TRUE(gpu->shortcuts.empty());
}

Design in_strata(const std::vector<size_t>& sizes) {
  Design design(0);
  design.strata.clear();
  for (const size_t size : sizes) design.strata.push_back({design.rows, design.rows += size});
  return design;
}

TEST(GpuBootstrap, DrawsTheSameResamplesAtEverySize) {
  for (const size_t n : {2, 7, 47, 48, 49, 511, 512, 513, 1031, 8192, 8193})
    expect_as_on_the_cpu("mean(x)", Design(n), n < 100 ? 700 : 130, kRoomy);
}

TEST(GpuBootstrap, TakesEveryFormulaOfSumsAndEveryDesign) {
  for (const char* formula : {"sd(x)", "cor(x, y)", "sum(y) / sum(x)", "skewness(x)"}) {
    expect_as_on_the_cpu(formula, Design(90), 100, kRoomy);
    expect_as_on_the_cpu(formula, uneven_clusters(200), 100, kRoomy);
    expect_as_on_the_cpu(formula, in_strata({1, 60, 2, 30}), 100, kRoomy);
  }
}

TEST(GpuBootstrap, DataLargerThanTheGpuGoesThroughInSlabs) {
  expect_as_on_the_cpu("mean(x)", Design(60'000), 65, 600'000);
  expect_as_on_the_cpu("mean(x)", in_strata({5, 9000, 40, 8500, 3}), 130, 600'000);
  expect_as_on_the_cpu("cor(x, y)", Design(60), 1000, 200'000);
}

// With so large a bound, three in ten are biased and drawn again.
TEST(GpuBootstrap, RedrawsBiasedIndicesAsTheCpuDoes) {
  constexpr uint32_t kBound = 3'000'000'000;
  for (const uint32_t count : {1, 16, 100}) {
    Streams streams(Key(1), Purpose::lane_counts, count);
    std::vector<uint32_t> buffer;
    const auto expected = draw_indices(streams, kBound, count, buffer);
    std::vector<uint32_t> drawn(count);
    for (unsigned stream = 0; stream < gpu::kStreams; ++stream) {
      const Generator random(Key(1).bits(Purpose::lane_counts, count, 0, stream));
      for (gpu::StreamIndices indices(random, kBound, count, stream); indices.position() < count;) {
        const uint32_t position = indices.position();
        drawn[position] = indices.next();
      }
    }
    EXPECT_TRUE(std::ranges::equal(drawn, expected)) << count;
  }
}

PermutationScheme labelling_of(const std::vector<size_t>& sizes, size_t groups, double skew) {
  PermutationScheme permutations{{}, in_strata(sizes).strata, groups};
  for (const double u : uniform(permutations.strata.back().end, groups))
    permutations.labels.push_back(static_cast<uint32_t>(std::pow(u, skew) * groups));
  return permutations;
}

TEST(GpuLabels, AreTheSameArrangementsBitForBit) {
  const std::vector<PermutationScheme> labellings = {
      labelling_of({9}, 2, 1),
      labelling_of({17}, 2, 1),
      labelling_of({301}, 2, 4),
      labelling_of({301}, 2, 0.01),
      labelling_of({9000, 3, 40, 16}, 4, 2),
      labelling_of(std::vector<size_t>(150, 3), 3, 1),
      {std::vector<uint32_t>(8200, 1), {}, 2, true}};
  for (const PermutationScheme& permutations : labellings) {
    const auto gpu = test_gpu(kRoomy);
    GpuLabels labels(permutations, Key(3), 5 * kLanes, *gpu);
    Arrangements expected(permutations, Key(3));
    const size_t units = permutations.labels.size();
    for (const size_t batches : {2, 2, 1, 0}) {
      const gpu::LabelWindow& window = labels.next(2, kRoomy);
      ASSERT_EQ(window.batches, batches);
      std::vector<Members> planes(batches * permutations.groups * units);
      if (batches > 0) gpu->download(planes.data(), window.first.planes, 8 * planes.size());
      for (size_t plane = 0; plane < batches * permutations.groups; ++plane) {
        expected.select({window.first.index + plane / permutations.groups, kLanes});
        ASSERT_TRUE(std::ranges::equal(std::span(planes).subspan(plane * units, units),
                                       expected.members(plane % permutations.groups)))
            << units << " units, plane " << plane;
      }
    }
  }
}

}  // namespace
}  // namespace restrap::testing
