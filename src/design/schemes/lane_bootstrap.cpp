#include "design/schemes/lane_bootstrap.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/counts.hpp"
#include "base/simd/indices.hpp"

namespace restrap {
namespace {

// The shortfall, in standard deviations, balances topping up against starting again. It is larger
// with several chunks, because a chunk's number of draws then varies too. Among rates near that,
// one whose table settles the most cells saves scalar work.
PoissonTable table_for(const Chunks& chunks) {
  const double deviation = 1 / std::sqrt(static_cast<double>(chunks[0].size()));
  const double shortfall = chunks.count() == 1 ? 2.1 : 3.4;
  const int tries = chunks[0].size() < 500 ? 1 : 24;
  PoissonTable best(1 - shortfall * deviation);
  for (int step = 1; step < tries; ++step) {
    const PoissonTable other(1 - (shortfall + 0.02 * step) * deviation);
    if (other.unsettled() < best.unsettled()) best = other;
  }
  return best;
}

void top_up(Streams& streams, const LaneTotals& wanted, const LaneTotals& held,
            std::span<LaneCounts> counts, std::vector<uint32_t>& buffer) {
  if (wanted == held) return;
  LaneTotals short_by;
  size_t draws = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const bool overshot = held[lane] > wanted[lane];
    if (overshot) {
      for (LaneCounts& row : counts) row[lane] = 0;
    }
    short_by[lane] = wanted[lane] - (overshot ? 0 : held[lane]);
    draws += short_by[lane];
  }
  const uint32_t* next = draw_indices(streams, counts.size(), draws, buffer).data();
  LaneCounts* const rows = counts.data();
  for (size_t lane = 0; lane < kLanes; ++lane) {
    for (const uint32_t* end = next + short_by[lane]; next != end; ++next) ++rows[*next][lane];
  }
}

}  // namespace

ChunkShares::ChunkShares(const Chunks& chunks, const Key& key, size_t batch,
                         const PerLane<size_t>& draws)
    : left_(draws), chunks_(chunks) {
  if (chunks.count() > 1) random_.emplace(key, Purpose::chunk_sizes, batch);
}

LaneTotals ChunkShares::next() {
  const Range chunk = chunks_[index_++];
  LaneTotals shares;
  std::ranges::copy(left_, shares.begin());
  for (size_t lane = 0; random_ && lane < kLanes; ++lane)
    shares[lane] = chunks_.take_draws(chunk, left_[lane], *random_);
  return shares;
}

LaneBootstrap::LaneBootstrap(size_t units, const Key& key)
    : units_(units), key_(key), chunks_(units) {
  if (units > kMostTalliedRows) table_ = table_for(chunks_);
}

ChunkShares LaneBootstrap::shares(size_t batch) const {
  PerLane<size_t> draws;
  draws.fill(units_);
  return {chunks_, key_, batch, draws};
}

void LaneBootstrap::draw(size_t batch, Scratch& scratch, const Consumer& consume) const {
  draw(batch, shares(batch), scratch, consume);
}

void LaneBootstrap::draw(size_t batch, const PerLane<size_t>& draws, Scratch& scratch,
                         const Consumer& consume) const {
  draw(batch, ChunkShares(chunks_, key_, batch, draws), scratch, consume);
}

void LaneBootstrap::draw(size_t batch, ChunkShares&& shares, Scratch& scratch,
                         const Consumer& consume) const {
  for (size_t index = 0; index < chunks_.count(); ++index) {
    const Range chunk = chunks_[index];
    const LaneTotals wanted = shares.next();
    if (scratch.counts.size() < chunk.size()) scratch.counts.resize(chunk.size());
    const std::span counts(scratch.counts.data(), chunk.size());
    Streams streams(key_, Purpose::lane_counts, batch, index);
    const LaneTotals held =
        table_ ? poisson_counts(streams, *table_, counts) : tallied_counts(streams, counts);
    top_up(streams, wanted, held, counts, scratch.indices);
    consume(chunk.begin, counts);
  }
}

}  // namespace restrap
