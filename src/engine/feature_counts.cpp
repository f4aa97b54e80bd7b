#include "engine/feature_counts.hpp"

#include <algorithm>
#include <mutex>

#include "engine/distribute.hpp"

namespace restrap {

std::vector<FeatureCounts> count_features(const FeatureJob& job, const Workers& workers) {
  Progress& progress = workers.progress();
  progress.expect(job.work * static_cast<double>(job.count));
  if (workers.gpu() != nullptr) return count_features_on_gpu(job, workers);

  // Longer blocks pay less for each tile's tables. Their length does not change the counts.
  const uint64_t batches = batches_of(job.count);
  const uint64_t threads = width_of(workers);
  const uint64_t blocks = (batches + 80 * threads - 1) / (80 * threads) * threads;
  const uint64_t length = (batches + blocks - 1) / blocks * kLanes;
  std::vector<FeatureCounts> totals(job.matrix.tiles());
  std::mutex mutex;
  auto count_block = [&, route = FeatureRoute(job.permutations, job.by_rank),
                      arrangements = Arrangements(job.permutations, job.key),
                      counts = totals](size_t block) mutable {
    const uint64_t end = std::min(job.count, (block + 1) * length);
    route.clear();
    for (uint64_t first = block * length; first < end; first += kLanes) {
      arrangements.select({first / kLanes, std::min<size_t>(kLanes, end - first)});
      route.append(arrangements);
    }
    std::vector<double> largest(end - block * length, -kInfinity);
    for (size_t tile = 0; tile < counts.size(); ++tile) {
      if (tile % 16 == 0) progress.poll();
      count_extremes(route.keys(job.matrix.tile(tile)), job.observed[tile], job.direction, largest,
                     counts[tile]);
    }
    progress.advance(job.work * static_cast<double>(largest.size()));
    const std::lock_guard lock(mutex);
    for (size_t tile = 0; tile < counts.size(); ++tile) totals[tile] += counts[tile];
  };
  distribute(workers, (job.count + length - 1) / length, job.matrix.features() > 1000,
             std::move(count_block), [&](Range /*blocks*/, Transfer& transfer) {
               for (FeatureCounts& tile : totals)
                 transfer.total(tile, std::mem_fn(&FeatureCounts::operator+=));
             });
  return totals;
}

}  // namespace restrap
