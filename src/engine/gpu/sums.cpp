#include "engine/gpu/sums.hpp"

#include <algorithm>

#include "engine/gpu/device/kernels.hpp"

namespace restrap {
namespace {

constexpr size_t kCellBytes = sizeof(gpu::PairSums) + GpuSums::kSpareBytes;
// Enough threads to fill a large GPU, and few enough sums to stay in the CPU's cache.
constexpr size_t kMostTotalsBytes = 16 << 20U;

}  // namespace

// A quarter of the room each goes to the totals, the cells, the pieces and the summands.
GpuSums::GpuSums(std::span<const Summand> summands, std::vector<gpu::Piece> pieces, size_t slots,
                 size_t room, const Workers& workers)
    : summands_(summands),
      pieces_(std::move(pieces)),
      slots_(slots),
      room_(room / 4),
      workers_(workers),
      pieces_there_(*workers.gpu()),
      summands_there_(*workers.gpu()),
      sums_there_(*workers.gpu()),
      totals_there_(*workers.gpu()) {}

size_t GpuSums::window() const {
  const size_t by_totals = std::min(room_, kMostTotalsBytes) / (width() * sizeof(LaneValues));
  return std::max<size_t>(1, std::min(by_totals, room_ / (pairs() * kCellBytes)));
}

size_t GpuSums::slab_end(size_t first, size_t batches) const {
  double work = 0;
  size_t end = first;
  for (; end < pieces_.size(); ++end) {
    const size_t units = pieces_[end].first + pieces_[end].size - pieces_[first].first;
    work += static_cast<double>(pieces_[end].size * batches * kLanes * 2 * pairs());
    const bool fits = work <= kMostWorkInALaunch && units * pairs() * sizeof(gpu::Pair) <= room_ &&
                      (end + 1 - first) * batches * pairs() * kCellBytes <= room_;
    if (!fits) break;
  }
  return std::max(end, first + 1);
}

void GpuSums::load(Range slab) {
  if (slab.begin == loaded_.begin && slab.end == loaded_.end) return;
  loaded_ = slab;
  const auto pieces = slab.of(std::span(pieces_));
  const size_t first = pieces.front().first;
  const size_t units = pieces.back().first + pieces.back().size - first;
  const auto values = std::make_unique_for_overwrite<gpu::Pair[]>(pairs() * units);
  constexpr size_t kTile = 2048;
  workers_.for_each((units + kTile - 1) / kTile, false, [&](size_t tile) {
    const size_t size = std::min(kTile, units - tile * kTile);
    std::array<std::array<double, kTile>, 2> columns;
    for (size_t pair = 0; pair < pairs(); ++pair) {
      for (size_t half = 0; half < 2; ++half) {  // an odd one out goes twice
        summand_values(summands_[std::min(2 * pair + half, summands_.size() - 1)],
                       first + tile * kTile, 1, {columns[half].data(), size});
      }
      for (size_t i = 0; i < size; ++i)
        values[pair * units + tile * kTile + i] = {columns[0][i], columns[1][i]};
    }
  });
  grid_.piece_count = pieces.size();
  grid_.pieces = pieces_there_.upload(pieces);
  grid_.first_unit = first;
  grid_.units = units;
  grid_.pairs = pairs();
  grid_.summands = summands_there_.upload({values.get(), pairs() * units});
}

void GpuSums::sum(Range batches, const Weigh& weigh) {
  grid_.first_batch = first_batch_ = batches.begin;
  grid_.batches = batches.size();
  totals_.resize(batches.size() * width());
  LaneValues* const totals = totals_there_.zeros(totals_.size());
  for (Range slab{}; slab.end < pieces_.size();) {
    workers_.progress().poll();
    slab = {slab.end, slab_end(slab.end, batches.size())};
    load(slab);
    grid_.sums = sums_there_.resize(grid_.cells());
    weigh(grid_, slab);
    workers_.gpu()->run({gpu::AddPieces{grid_, slots_, summands_.size(), totals}},
                        batches.size() * summands_.size() * kLanes);
  }
  totals_there_.download(totals_);
}

}  // namespace restrap
