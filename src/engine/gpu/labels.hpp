#pragma once

#include <optional>

#include "design/permutations/arrangements.hpp"
#include "design/permutations/label_draws.hpp"
#include "engine/gpu/device/gpu.hpp"
#include "engine/gpu/device/label_kernels.hpp"

namespace restrap {

/// Puts windows of arrangements in the GPU's memory. Random ones are drawn there.
class GpuLabels {
 public:
  /// The first `count` arrangements, as `Arrangements` gives them.
  GpuLabels(const PermutationScheme& permutations, const std::optional<Key>& key, uint64_t count,
            Gpu& gpu);

  /// Makes the next window, of at most so many batches and bytes, or of one batch. After the last,
  /// it is empty.
  const gpu::LabelWindow& next(size_t most_batches, size_t room);

 private:
  void draw();
  void enumerate();

  LabelDraws draws_;
  bool is_random_;
  uint64_t count_;
  Gpu& gpu_;
  gpu::LabelWindow window_;
  GpuArray<Members> planes_;
  GpuArray<LaneTotals> held_;
  GpuArray<uint32_t> labels_;
  GpuArray<UnitRange> small_;
  GpuArray<LargeStratum> large_;
  GpuArray<StratumPiece> pieces_;
  GpuArray<Share> shares_;
  gpu::GroupTurn first_turn_;
  gpu::ShuffleStrata shuffle_;
};

}  // namespace restrap
