#include "engine/feature_counts.hpp"

#include <algorithm>
#include <cmath>

#include "engine/gpu/device/kernels.hpp"
#include "engine/gpu/labels.hpp"

namespace restrap {
namespace {

using Needs = gpu::FeatureTile::Needs;

// Enough threads to fill a large GPU.
constexpr size_t kMostBatches = 4096;

std::vector<gpu::FeatureTile> describe_tiles(const FeatureJob& job, const Workers& workers) {
  std::vector<gpu::FeatureTile> tiles(job.matrix.tiles());
  workers.for_each(tiles.size(), false,
                   [&, route = FeatureRoute(job.permutations, job.by_rank)](size_t tile) mutable {
                     const auto formula = route.formula(job.matrix.tile(tile));
                     const Needs sums = route.needs_squares() ? Needs::sum_and_squares : Needs::sum;
                     tiles[tile] = {job.observed[tile], formula.value_or(KeyFormula{}),
                                    formula ? sums : Needs::every_group};
                   });
  return tiles;
}

// The tiles on the GPU: all of them if they fit, and otherwise those last asked for.
class ValuesOnGpu {
 public:
  ValuesOnGpu(const FeatureJob& job, size_t room, const Workers& workers)
      : job_(job),
        samples_(job.permutations.labels.size()),
        most_(std::max<size_t>(1, room / (samples_ * sizeof(Eight) + sizeof(gpu::FeatureTile)))),
        tiles_(describe_tiles(job, workers)),
        tiles_there_(*workers.gpu()),
        cells_there_(*workers.gpu()) {}

  /// Points the kernel at as many tiles from `first` on as are held, up to `most`.
  void select(size_t first, size_t most, gpu::CountExtremes& kernel) {
    if (first < held_.begin || first >= held_.end)
      load({first, std::min(tiles_.size(), first + most_)});
    kernel.tile_count = std::min(most, held_.end - first);
    kernel.tiles = first_tile_ + (first - held_.begin);
    kernel.cells = first_cell_ + (first - held_.begin) * samples_;
  }

 private:
  void load(Range tiles) {
    held_ = tiles;
    first_tile_ = tiles_there_.upload(tiles.of(std::span(tiles_)));
    std::span<const Eight> cells(job_.matrix.tile(tiles.begin).data(), tiles.size() * samples_);
    std::vector<Eight> filled;
    if (job_.permutations.flips) {  // a missing pair adds nothing to a sum
      filled.assign(cells.begin(), cells.end());
      for (Eight& sample : filled) {
        for (double& cell : sample) cell = std::isnan(cell) ? 0 : cell;
      }
      cells = filled;
    }
    first_cell_ = cells_there_.upload(cells);
  }

  const FeatureJob& job_;
  size_t samples_;
  size_t most_;
  std::vector<gpu::FeatureTile> tiles_;
  Range held_{};
  GpuArray<gpu::FeatureTile> tiles_there_;
  GpuArray<Eight> cells_there_;
  const gpu::FeatureTile* first_tile_ = nullptr;
  const Eight* first_cell_ = nullptr;
};

}  // namespace

std::vector<FeatureCounts> count_features_on_gpu(const FeatureJob& job, const Workers& workers) {
  Gpu& gpu = *workers.gpu();
  const size_t room = gpu.room() / 4;
  ValuesOnGpu matrix(job, room, workers);
  GpuLabels labels(job.permutations, job.key, job.count, gpu);
  GpuArray<double> largest(gpu);
  GpuArray<gpu::Tally> tallies(gpu);
  GpuArray<FeatureCounts> counts_there(gpu);
  std::vector<FeatureCounts> counts;
  std::vector<FeatureCounts> totals(job.matrix.tiles());
  const size_t most_batches = std::clamp<size_t>(room / 2 / sizeof(LaneValues), 1, kMostBatches);
  while (true) {
    const gpu::LabelWindow& window = labels.next(most_batches, room);
    if (window.batches == 0) return totals;
    const size_t threads = window.batches * kLanes;
    const size_t warps = threads / gpu::kWarp;
    const size_t arrangements = std::min(threads, job.count - window.first.index * kLanes);
    // A few threads take as long as a full GPU does.
    const auto work = static_cast<double>(kMostBatches * kLanes * kTileWidth * window.first.units *
                                          (window.first.groups - 1));
    const size_t bytes = warps * kTileWidth * sizeof(gpu::Tally) + sizeof(FeatureCounts);
    const size_t most_tiles =
        std::max<size_t>(1, std::min(room / bytes, static_cast<size_t>(kMostWorkInALaunch / work)));
    gpu::CountExtremes kernel{window,        arrangements, 0,
                              nullptr,       nullptr,      job.by_rank,
                              job.direction, true,         largest.resize(threads),
                              nullptr};
    for (size_t first = 0; first < totals.size(); first += kernel.tile_count) {
      matrix.select(first, most_tiles, kernel);
      const size_t features = kernel.tile_count * kTileWidth;
      kernel.is_first_slab = first == 0;
      kernel.tallies = tallies.zeros(warps * features);
      gpu.run({kernel}, threads);
      counts.resize(kernel.tile_count);
      gpu.run(
          {gpu::AddTallies{kernel.tallies, warps, features, counts_there.resize(counts.size())}},
          features);
      counts_there.download(counts);
      for (size_t tile = 0; tile < counts.size(); ++tile) totals[first + tile] += counts[tile];
      workers.progress().advance(job.work * static_cast<double>(arrangements * counts.size()) /
                                 static_cast<double>(totals.size()));
    }
  }
}

}  // namespace restrap
