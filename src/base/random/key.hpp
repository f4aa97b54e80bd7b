#pragma once

#include <array>
#include <cstdint>

namespace restrap {

/// What a stream is for. Streams with different purposes are independent.
enum class Purpose : uint64_t {
  child_key,
  chunk_sizes,
  lane_counts,
  row_counts,
  order_statistics,
  neighbouring_ranks,
  labels,
  simulation,
  folds,
  residuals,
  label_probes,
  label_swaps,
};

/// A procedure that draws beside the main bootstrap of the same data.
enum class Branch : uint64_t {
  calibration = uint64_t{1} << 63U,
  test,
  refinement,
  nested,
};

/// Names a family of random streams. A stream depends on nothing but the key and its coordinates,
/// so any replicate can be drawn on any thread.
class Key {
 public:
  explicit Key(uint64_t seed) : words_{seed, 0} {}

  /// An independent family, for a group, a stratum or an inner bootstrap.
  Key child(uint64_t index) const;
  Key child(Branch branch) const { return child(static_cast<uint64_t>(branch)); }

  /// 256 random bits from Philox4x64-10 (Salmon and others, 2011).
  std::array<uint64_t, 4> bits(Purpose purpose, uint64_t batch, uint64_t chunk = 0,
                               uint64_t stream = 0) const;
  constexpr const std::array<uint64_t, 2>& words() const { return words_; }

 private:
  std::array<uint64_t, 2> words_;
};

}  // namespace restrap
