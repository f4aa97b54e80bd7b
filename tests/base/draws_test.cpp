#include <algorithm>
#include <cmath>

#include "base/simd/counts.hpp"
#include "base/simd/indices.hpp"
#include "helpers/assertions.hpp"
#include "helpers/textbook.hpp"

namespace restrap::testing {
namespace {

Streams streams_for(uint64_t seed) { return {Key(seed), Purpose::lane_counts, 0}; }

// One step of all eight streams, as the 32 words that a kernel sees.
std::array<uint16_t, 32> next_words(Streams& streams) {
  std::array<uint64_t, Streams::kCount> bits{};
  for (size_t stream = 0; stream < bits.size(); ++stream) bits[stream] = streams.next(stream);
  return std::bit_cast<std::array<uint16_t, 32>>(bits);
}

void expect_counts(std::span<const LaneCounts> counts, const LaneTotals& totals,
                   const std::vector<LaneCounts>& expected) {
  EXPECT_TRUE(std::equal(counts.begin(), counts.end(), expected.begin(), expected.end()));
  LaneTotals sums{};
  for (const LaneCounts& row : expected) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += row[lane];
  }
  EXPECT_TRUE(totals == sums);
}

// Tiles of 512 rows go through the table first, and their unsettled cells are drawn afterwards.
std::vector<LaneCounts> scalar_poisson(const PoissonTable& table, size_t rows) {
  Streams streams = streams_for(rows);
  std::vector<LaneCounts> counts(rows);
  std::vector<std::pair<size_t, size_t>> unsettled;
  for (size_t row = 0; row < rows; ++row) {
    const auto first = std::bit_cast<std::array<uint8_t, kLanes>>(next_words(streams));
    const auto second = std::bit_cast<std::array<uint8_t, kLanes>>(next_words(streams));
    for (size_t lane = 0; lane < kLanes; ++lane) {
      unsigned bits = first[lane] + 256U * second[lane];
      uint8_t cell = 0;
      for (size_t level = 0; cell == 0 && level < PoissonTable::kLevels; ++level, bits /= 16) {
        cell = table.level(level)[bits % 16];
      }
      counts[row][lane] = cell & PoissonTable::kCountBits;
      if (cell == 0) unsettled.emplace_back(row, lane);
    }
    if (row % 512 != 511 && row + 1 != rows) continue;
    for (const auto& [at, lane] : std::exchange(unsettled, {})) {
      counts[at][lane] = table.remainder(unit_interval(streams.next(lane / 8)));
    }
  }
  return counts;
}

TEST(KernelDraws, PoissonCountsMatchAScalarWalkThroughTheTable) {
  const PoissonTable table(0.93);
  for (const size_t rows : {1, 17, 512, 1100}) {
    const auto expected = scalar_poisson(table, rows);
    on_each_target([&] {
      Streams streams = streams_for(rows);
      std::vector<LaneCounts> counts(rows);
      expect_counts(counts, poisson_counts(streams, table, counts), expected);
    });
  }
}

TEST(KernelDraws, ThePoissonTableHoldsTheExactChances) {
  for (const double mean : {0.7, 0.85, 0.9771, 1.0}) {
    const PoissonTable table(mean);
    Numbers chances(24);
    double reach = 1;
    for (size_t level = 0; level < PoissonTable::kLevels; ++level) {
      const std::span cells(table.level(level), PoissonTable::kCells);
      for (const uint8_t cell : cells) {
        if (cell != 0) chances[cell & PoissonTable::kCountBits] += reach / 16;
      }
      reach *= std::count(cells.begin(), cells.end(), 0) / 16.0;
    }
    EXPECT_EQ(reach, table.unsettled());
    const auto share_up_to = [&](int count) {
      double low = 0;
      for (int bit = 1; bit < 53; ++bit) {
        if (table.remainder(low + std::ldexp(1, -bit)) <= count) low += std::ldexp(1, -bit);
      }
      return low;
    };
    for (int k = 0; k < 18; ++k) {
      EXPECT_NEAR(chances[k] + reach * (share_up_to(k) - share_up_to(k - 1)),
                  std::exp(-mean) * std::pow(mean, k) / std::tgamma(k + 1), 1e-15)
          << k << " at a mean of " << mean;
    }
  }
}

std::vector<LaneCounts> scalar_tally(size_t rows) {
  Streams streams = streams_for(rows);
  std::vector<LaneCounts> counts(rows);
  for (size_t draw = 0; draw < rows; ++draw) {
    size_t lane = 0;
    for (const uint16_t word : next_words(streams)) {
      const size_t product = word * rows * rows;
      const uint8_t is_fair = product % 65536 >= 65536 % (rows * rows) ? 1 : 0;
      counts[product / 65536 / rows][lane++] += is_fair;
      counts[product / 65536 % rows][lane++] += is_fair;
    }
  }
  return counts;
}

TEST(KernelDraws, TalliedCountsMatchScalarBoundedIntegers) {
  for (size_t rows = 1; rows <= kMostTalliedRows; ++rows) {
    const auto expected = scalar_tally(rows);
    on_each_target([&] {
      Streams streams = streams_for(rows);
      std::vector<LaneCounts> counts(rows);
      expect_counts(counts, tallied_counts(streams, counts), expected);
    });
  }
}

TEST(KernelDraws, IndicesMatchScalarBoundedIntegers) {
  for (const uint32_t bound : {1U, 7U, 8192U, 100'003U}) {
    Streams scalar = streams_for(bound);
    std::vector<uint32_t> expected;
    while (expected.size() < 48) {
      for (const uint64_t bits : std::bit_cast<std::array<uint32_t, 16>>(next_words(scalar))) {
        expected.push_back(bits * bound >> 32U);
      }
    }
    expected.resize(37);
    on_each_target([&] {
      Streams streams = streams_for(bound);
      std::vector<uint32_t> buffer;
      const auto indices = draw_indices(streams, bound, expected.size(), buffer);
      EXPECT_EQ(std::vector(indices.begin(), indices.end()), expected);
    });
  }
}

// Without rejection, every third index below 3 * 2^30 would be twice as likely as the others.
TEST(KernelDraws, IndicesAreUnbiasedWhereAQuarterAreRejected) {
  std::vector<uint32_t> first;
  on_each_target([&] {
    Streams streams = streams_for(1);
    std::vector<uint32_t> buffer;
    Numbers cells(9);
    for (const uint32_t index : draw_indices(streams, 3U << 30U, 9600, buffer)) {
      ++cells.at(index % 3 + 3 * (index >> 30U));
    }
    EXPECT_TRUE(fits(cells, Numbers(9, 1)));
    if (first.empty()) first = buffer;
    EXPECT_EQ(buffer, first);
  });
}

}  // namespace
}  // namespace restrap::testing
