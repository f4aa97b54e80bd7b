#pragma once

#include <functional>
#include <vector>

#include "base/simd/weighted_sums.hpp"
#include "design/design.hpp"
#include "engine/gpu/device/gpu.hpp"
#include "engine/gpu/device/sum_kernels.hpp"
#include "engine/workers.hpp"

namespace restrap {

/// Sums summands over pieces of the units on the GPU, under whatever weights a kernel gives them.
/// The pieces go through in slabs, as many at a time as there is room for.
class GpuSums {
 public:
  /// The pieces are in the order of their units. It holds at most `room` bytes, or one piece.
  GpuSums(std::span<const Summand> summands, std::vector<gpu::Piece> pieces, size_t slots,
          size_t room, const Workers& workers);

  /// The most batches that one call should sum.
  size_t window() const;

  /// `weigh` fills in the grid's sums. It may hold `kSpareBytes` for each cell and each piece.
  using Weigh = std::function<void(const gpu::SumGrid& grid, Range pieces)>;
  static constexpr size_t kSpareBytes = 1024;
  void sum(Range batches, const Weigh& weigh);

  /// One of those batches' sums, by slot and then summand.
  std::span<const LaneValues> of(size_t batch) const {
    return std::span(totals_).subspan((batch - first_batch_) * width(), width());
  }

 private:
  size_t width() const { return slots_ * summands_.size(); }
  size_t pairs() const { return (summands_.size() + 1) / 2; }
  size_t slab_end(size_t first, size_t batches) const;
  void load(Range slab);

  std::span<const Summand> summands_;
  std::vector<gpu::Piece> pieces_;
  size_t slots_;
  size_t room_;
  const Workers& workers_;
  Range loaded_{};
  gpu::SumGrid grid_{};
  size_t first_batch_ = 0;
  std::vector<LaneValues> totals_;
  GpuArray<gpu::Piece> pieces_there_;
  GpuArray<gpu::Pair> summands_there_;
  GpuArray<gpu::PairSums> sums_there_;
  GpuArray<LaneValues> totals_there_;
};

}  // namespace restrap
