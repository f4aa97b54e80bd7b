#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/random/poisson_table.hpp"
#include "base/simd/lanes.hpp"
#include "design/schemes/chunks.hpp"

namespace restrap {

/// Shares out each lane's draws among the chunks, one chunk after another.
class ChunkShares {
 public:
  ChunkShares(const Chunks& chunks, const Key& key, size_t batch, const PerLane<size_t>& draws);

  LaneTotals next();

 private:
  PerLane<size_t> left_;
  Chunks chunks_;
  size_t index_ = 0;
  std::optional<Generator> random_;
};

/// The bootstrap of one stratum for a whole batch of replicates, streamed a chunk at a time.
///
/// Independent Poisson counts, given their total, are multinomial. A rate a little below 1 leaves
/// nearly every lane short, ordinary draws top it up, and a lane that overshoots starts again.
class LaneBootstrap {
 public:
  struct Scratch {
    std::vector<LaneCounts> counts;
    std::vector<uint32_t> indices;
  };
  using Consumer = std::function<void(size_t first_unit, std::span<const LaneCounts>)>;

  LaneBootstrap(size_t units, const Key& key);

  void draw(size_t batch, Scratch& scratch, const Consumer& consume) const;
  /// With so many draws in each lane, for units that are only part of a stratum.
  void draw(size_t batch, const PerLane<size_t>& draws, Scratch& scratch,
            const Consumer& consume) const;

  // For making the same draws on the GPU.
  const Key& key() const { return key_; }
  const Chunks& chunks() const { return chunks_; }
  /// Null if there are so few units that their draws are tallied.
  const PoissonTable* table() const { return table_ ? &*table_ : nullptr; }
  ChunkShares shares(size_t batch) const;

 private:
  void draw(size_t batch, ChunkShares&& shares, Scratch& scratch, const Consumer& consume) const;

  size_t units_;
  Key key_;
  Chunks chunks_;
  std::optional<PoissonTable> table_;
};

}  // namespace restrap
